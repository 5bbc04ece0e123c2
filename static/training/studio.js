// The Train view: it starts runs, and keeps every part showing the chosen run at the chosen moment.

import { ServerError } from "../common/api.js";
import { $, announce, say } from "../common/dom.js";
import { Trouble } from "../common/trouble.js";
import { ACCURACY, Chart, LOSS } from "./chart.js";
import { Design } from "./design.js";
import { Lessons } from "./lessons.js";
import { Probe } from "./probe.js";
import { Replay } from "./replay.js";
import { Result, tellModelMenu } from "./result.js";
import { RunList } from "./run-list.js";
import { Run } from "./run.js";
import { eventsOf, overview, train } from "./service.js";
import { showWeights } from "./tiles.js";

const MOST_CHARTED = 5; // more make a tangle
const MOST_UNSAVED = 8; // the server keeps the frames of no more
const REDRAW_MS = 400; // drawing every frame would take the processor from the training
const LOST = { type: "failed", detail: "the connection to the server was lost" };
const NO_FRAMES = [];

export class Studio {
  /** Oldest first. */
  #runs = [];
  #chosen = null;
  #painted = null;
  /** Stops the run or lesson in hand. */
  #stopper = null;
  #offer = null;
  #soon = null;

  constructor() {
    const show = () => this.#show();
    const seek = (images) => this.replay.seek(images);
    this.trouble = new Trouble($("#train-away"), () => this.refresh());
    this.design = new Design({
      freeName: (stem) => this.#freeName(stem),
      onTrain: (order) => this.#train(order),
    });
    this.lessons = new Lessons((lesson) => this.#teach(lesson));
    this.charts = [new Chart($("#loss-chart"), LOSS, seek), new Chart($("#accuracy-chart"), ACCURACY, seek)];
    this.replay = new Replay($("#replay"), show);
    this.list = new RunList({
      onChoose: (run) => this.#choose(run),
      onChart: (run, isCharted) => this.#chart(run, isCharted),
      guessOf: (run) => this.probe.lastGuess(run),
    });
    this.probe = new Probe(() => this.list.show(this.#runs, this.#chosen));
    this.result = new Result(async () => {
      tellModelMenu();
      await this.refresh();
      $("#run-title").focus();
    });
    $("#stop").addEventListener("click", () => this.#stopper?.abort());
    addEventListener("beforeunload", (event) => this.#stopper && event.preventDefault());
  }

  /** Ask the server whether it trains, and which models it has by now. */
  async refresh() {
    const offer = await this.#orSay(overview());
    $("#studio").hidden = !offer && !this.#runs.length;
    if (!offer) return;
    const isFirst = !this.#offer;
    this.#offer = offer;
    this.trouble.hide();
    this.#matchRunsTo(offer.models);
    if (isFirst) {
      this.design.offer(offer);
      for (const run of this.#runs.slice(-3, -1)) this.#chart(run, true);
    } else {
      this.design.suggestName();
    }
    this.#choose(this.#runs.includes(this.#chosen) ? this.#chosen : this.#runs.at(-1));
  }

  /** Models come and go by other hands too, and a run may be saved just as it is stopped. */
  #matchRunsTo(models) {
    const isOf = (run, model) => run.id === model.run && (run.isLive || run.model === model.name);
    const isUnsaved = (run) => !run.model && (run.isLive || models.every((model) => model.run !== run.id));
    const kept = this.#runs.filter((run) => isUnsaved(run) || models.some((model) => isOf(run, model)));
    const added = models.filter((model) => !kept.some((run) => isOf(run, model)));
    this.#runs = [...kept, ...added.map(Run.ofModel)];
  }

  async #orSay(request) {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.trouble.show(error);
      return null;
    }
  }

  #freeName(stem) {
    const taken = new Set(this.#runs.map(({ title }) => title.toLowerCase()));
    for (let number = 1; ; number++) if (!taken.has(`${stem}-${number}`)) return `${stem}-${number}`;
  }

  #train(order) {
    this.#alone(async (signal) => {
      const run = await this.#run(order.name, order, signal, () => this.lessons.open(null));
      if (!run) return;
      this.design.suggestName(run.model);
      tellModelMenu();
      await this.refresh(); // it may have replaced a model, or finished just as it was stopped
    });
  }

  #teach(lesson) {
    this.#alone(async (signal) => {
      for (const run of this.#runs) run.isCharted = false;
      this.lessons.open(lesson);
      this.probe.shift(lesson.shift ?? 0);
      for (const [title, options] of Object.entries(lesson.runs)) {
        this.design.load(options);
        const run = await this.#run(title, { ...options, save: false }, signal);
        if (run) this.lessons.report(run);
        if (!run?.frames.length || signal.aborted) return;
      }
    });
  }

  /** Do `work` unless a run is in hand, with Stop on show meanwhile. */
  async #alone(work) {
    if (this.#stopper) return;
    const origin = document.activeElement;
    const setBusy = (isBusy) => {
      this.#stopper = isBusy ? new AbortController() : null;
      $("#stop").hidden = !isBusy;
      for (const button of [$("#train"), ...this.lessons.buttons]) button.ariaDisabled = isBusy;
    };
    setBusy(true);
    try {
      await work(this.#stopper.signal);
    } finally {
      if ($("#standing").contains(document.activeElement)) origin.focus({ preventScroll: true });
      setBusy(false);
    }
  }

  /** Follow one run to its end. Null if the server would not take it on. */
  async #run(title, order, signal, onAccepted) {
    let batches;
    try {
      batches = await train(order, signal);
    } catch (error) {
      if (signal.aborted) return null;
      const mayReplace = error.status === 409 && /replace/.test(error.message);
      const message = mayReplace ? `There is already a model called “${title}”.` : error.message;
      this.design.showRefusal(message, mayReplace);
      return null;
    }
    this.design.showRefusal(null);
    onAccepted?.();
    const run = new Run(title);
    const forgotten = this.#runs.filter(({ model }) => !model).slice(0, 1 - MOST_UNSAVED);
    this.#runs = [...this.#runs.filter((earlier) => !forgotten.includes(earlier)), run];
    this.#choose(run);
    $("#run-title").focus({ preventScroll: true });
    const { top } = $("#stage").getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) $("#stage").scrollIntoView();
    for await (const events of batches) {
      const { state } = run;
      for (const event of events) run.take(event);
      if (run.state !== state) this.#show();
      else this.#soon ??= setTimeout(() => this.#show(), REDRAW_MS);
    }
    if (run.isLive && signal.aborted) run.state = "stopped";
    else if (run.isLive) run.take(LOST);
    this.#show();
    announce(`${run.title}: ${run.standing()}`);
    return run;
  }

  #choose(run) {
    this.#chosen = run;
    if (run) this.#chart(run, true);
    else this.#show();
  }

  async #chart(run, isCharted) {
    run.isCharted = isCharted && run.state !== "saved";
    if (isCharted && run.state === "saved" && run.id) {
      this.#show();
      const events = await this.#orSay(eventsOf(run.id));
      if (events && run.state === "saved") events.forEach((event) => run.take(event));
      run.isCharted = Boolean(events);
    }
    const others = this.#runs.filter((other) => other.isCharted && other !== run);
    if (run.isCharted) for (const other of others.slice(0, 1 - MOST_CHARTED)) other.isCharted = false;
    this.#show();
  }

  #show() {
    clearTimeout(this.#soon);
    this.#soon = null;
    const run = this.#chosen;
    this.replay.show(run?.frames ?? NO_FRAMES);
    const { frame } = this.replay;
    const charted = this.#runs.filter(({ isCharted }) => isCharted);
    this.#showStanding(run);
    for (const chart of this.charts) chart.show(charted, run, frame);
    if (frame !== this.#painted) showWeights($("#first-layer .tiles"), frame?.weights);
    this.#painted = frame;
    this.probe.ask(charted, run, frame);
    this.list.show(this.#runs, run);
    this.result.show(run);
  }

  #showStanding(run) {
    const stage = $("#stage");
    stage.dataset.state = run?.state ?? "none";
    stage.style.setProperty("--run", run?.colour ?? "var(--accent)");
    say($("#run-title"), run?.title ?? "Watch a network learn");
    say($("#run-state"), run?.standing(this.#offer.timeout) ?? "Press Train, or take a lesson.");
    const bar = $("progress", stage);
    bar.hidden = !run?.isLive;
    if (bar.hidden || run.progress === null) bar.removeAttribute("value");
    else bar.value = run.progress;
  }
}
