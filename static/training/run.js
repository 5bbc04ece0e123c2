// One training run, as its events have told it so far.

import { count, sentence } from "../common/words.js";

const COLOURS = 6; // as many as training.css has
let made = 0;

export const score = (share, places = 2) => `${(100 * share).toFixed(places)}%`;

export class Run {
  /** waiting, training, finished, failed or stopped; or `saved`, for a model with no events loaded. */
  state = "waiting";
  id = null;
  /** Its name in the Model menu, once it is there. */
  model = null;
  options = null;
  frames = [];
  step = 0;
  steps = 0;
  download = null;
  /** Its last event. */
  end = null;
  accuracy = null;
  isCharted = true;
  colour = `var(--run-${made++ % COLOURS})`;
  #startedAt = 0;

  constructor(title) {
    this.title = title;
  }

  static ofModel({ name, run, scores }) {
    const accuracy = scores.mnist_test ?? scores.test ?? null;
    return Object.assign(new Run(name), { state: "saved", id: run, model: name, accuracy, isCharted: false });
  }

  get isLive() {
    return this.state === "waiting" || this.state === "training";
  }

  /** The images that it has seen, or will have by its end. */
  get length() {
    const last = this.frames.at(-1);
    return last?.step ? (last.images / last.step) * this.steps : 0;
  }

  /** From 0 to 1, or null while that is unknown. */
  get progress() {
    if (this.state === "training") return this.step / this.steps;
    return this.download?.size ? this.download.received / this.download.size : null;
  }

  take(event) {
    const { type } = event;
    this.download = type === "download" ? event : null;
    if (type === "accepted") [this.id, this.options] = [event.run, event.options];
    if (type === "started") [this.state, this.steps, this.#startedAt] = ["training", event.steps, Date.now()];
    if (type === "frame") this.frames.push(event);
    if (type === "frame" || type === "step") this.step = event.step;
    if (type === "finished" || type === "failed") [this.state, this.end] = [type, event];
    if (type === "finished") {
      this.accuracy = event.accuracy;
      this.model ??= event.model; // a saved file may have been renamed since
      this.title = this.model ?? this.title;
    }
  }

  /** Its recipe and what was changed, as in "quick, rate 0.5". */
  get changes() {
    if (!this.options) return "";
    const { recipe = "quick", ...changes } = this.options;
    const words = Object.entries(changes).map(([name, value]) => {
      const label = name.replace("_", " ");
      if (typeof value === "boolean") return value ? label : `no ${label}`;
      return `${label} ${`${value}` || "none"}`;
    });
    return [recipe, ...words].join(" · ");
  }

  /** Where it stands, in a line. The server ends a run after `timeout` seconds. */
  standing(timeout) {
    const { state, download, end } = this;
    const place = `step ${this.step.toLocaleString("en")} of ${this.steps.toLocaleString("en")}`;
    if (state === "waiting") return download ? downloading(download) : "Opening MNIST…";
    if (state === "training") return `Learning: ${place}${this.#outlook(timeout)}`;
    if (state === "stopped") return `Stopped${this.steps ? ` at ${place}` : ""}. No model was saved.`;
    if (state === "failed") return `${sentence(end.detail)} No model was saved.`;
    if (state === "saved")
      return this.id ? "Opening its run…" : "It was trained elsewhere, so it has no replay.";
    const seconds = end.seconds.toFixed(end.seconds < 10 ? 1 : 0);
    return `${score(end.accuracy)} of ${count(end.count, "test digit")} right, after ${seconds} s of training.`;
  }

  #outlook(timeout) {
    const spent = (Date.now() - this.#startedAt) / 1000;
    if (spent < 3 || !this.step) return "";
    const left = spent * (this.steps / this.step - 1);
    const warning = spent + left > timeout ? `, but the server ends a run after ${duration(timeout)}` : "";
    return `, about ${duration(left)} to go${warning}`;
  }
}

const duration = (seconds) =>
  seconds < 90 ? count(Math.ceil(seconds), "second") : count(Math.round(seconds / 60), "minute");

function downloading({ file, received, size }) {
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  const amount = size ? `, ${megabytes(received)} of ${megabytes(size)} MB` : "";
  return `Downloading MNIST, just this once: ${file}${amount}`;
}
