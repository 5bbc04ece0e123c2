// The Digit view: from the square pad to the answer, and to the panels that are open.

import { post } from "../common/api.js";
import { Bars } from "../common/bars.js";
import { $, $$, announce } from "../common/dom.js";
import { paintInput } from "../common/paint.js";
import { Trouble } from "../common/trouble.js";
import { percent, verdict } from "../common/words.js";
import "../digit-pad.js";
import { Preview } from "../pad/preview.js";
import { digitPicture, wholePadPicture } from "../pad/raster.js";
import { Compare } from "../panels/compare.js";
import { Inside } from "../panels/inside.js";
import { Models } from "../panels/models.js";
import { Why } from "../panels/why.js";
import { Correction } from "../teaching/correction.js";
import { Examples } from "../teaching/examples.js";
import { Gallery } from "../teaching/gallery.js";
import { Hands } from "../teaching/hands.js";
import { SeveralHint } from "./several-hint.js";

export class DigitView {
  /** `carryOver(content)` hands the pad's content to the Number view. */
  constructor(root, carryOver) {
    const refresh = () => this.#refresh();
    const fail = (error) => this.trouble.show(error);
    this.root = root;
    this.region = $("#digit-answer");
    this.element = $("#pad");
    this.pad = this.element.pad;
    this.preview = new Preview(this.pad.element);
    $(".undo", root).addEventListener("click", () => this.element.undo());
    $(".clear", root).addEventListener("click", () => this.element.clear());
    this.bars = new Bars($("#bars"), (digit) => this.#askWhy(digit));
    this.bars.show(null, 0); // the usual model has the eleventh bar
    this.trouble = new Trouble(root, refresh);
    this.hint = new SeveralHint(this.pad, carryOver);
    this.models = new Models({ onChoose: refresh, fail });
    this.inside = new Inside(() => this.#question());
    this.why = new Why((digit) => this.#askWhy(digit));
    this.compare = new Compare({ models: this.models, question: () => this.#question(), refresh });
    const examples = new Examples();
    this.hands = new Hands(examples);
    this.gallery = new Gallery(examples);
    this.correction = new Correction(examples, fail);
    examples.addEventListener("change", refresh);
    this.element.askWith({
      ask: (signal) => this.#ask(signal),
      region: this.region,
      onLate: () => {
        this.#say("looking…", "");
        this.correction.offer(null);
      },
    });
    this.element.addEventListener("ink", ({ detail }) => this.#padChanged(detail.replaced));
    this.element.addEventListener("answer", ({ detail }) => this.pad.isEmpty || this.#show(detail));
    this.element.addEventListener("trouble", ({ detail: error }) => {
      this.#display(null, "no answer");
      fail(error);
      if (error.lasting && this.models.chosen) this.models.reload(); // it may be gone since a restart
    });
    for (const panel of $$(".panel")) {
      panel.addEventListener("toggle", () => this.#panelToggled(panel));
    }
    this.#padChanged(true);
  }

  open([file]) {
    this.pad.load({ file });
  }

  #padChanged(replaced) {
    if (replaced) {
      this.preview.show(this.pad.content.file);
      this.compare.reset();
      this.trouble.hide();
    }
    if (this.pad.isEmpty) {
      this.#markChosen(null);
      this.#display(null, "your digit, please");
      announce("");
    } else if (replaced) {
      this.#display(null, "looking…");
    }
    this.#refreshPanels(); // the pad asks for its own answer
  }

  #panelToggled(panel) {
    if (!this.why.isOpen) this.#markChosen(null);
    // With its switch out of sight, normalising left off would pass for a broken page.
    const restored = !this.compare.isOpen && this.compare.restoreNormalising();
    if (panel.open || restored) this.#refresh();
  }

  #askWhy(digit) {
    this.#markChosen(digit === this.why.digit ? null : digit);
    if (this.why.isOpen) this.#refresh();
    else this.why.open();
  }

  #markChosen(digit) {
    this.why.choose(digit);
    this.bars.markChosen(digit);
  }

  #refresh() {
    this.element.refresh();
    this.#refreshPanels();
  }

  #refreshPanels() {
    this.hint.hide();
    if ($(".panel[open]")) this.models.load();
    if (!this.pad.isEmpty) this.compare.refresh();
  }

  /** What to post for the pad as it is now. */
  #question() {
    const { strokes, frame, file } = this.pad.content;
    const { normalises } = this.compare;
    const options = { model: this.models.chosen, normalize: normalises ? null : false };
    if (file) return { input: file, options: { ...options, page: 1 } };
    const rows = normalises ? digitPicture(strokes, frame) : wholePadPicture(strokes, frame);
    return { input: rows.flat(), rows, options };
  }

  async #ask(signal) {
    const { input, rows, options } = this.#question();
    const finished = !this.pad.isPenDown;
    const answer = rows
      ? await this.#askAbout(input, options, signal)
      : await this.#askAboutFile(input, options, signal);
    return { input: rows?.map((row) => row.map((ink) => ink / 255)), ...answer, finished };
  }

  #askAbout(pixels, options, signal) {
    // The examples are normalised pictures, and would say nothing about any other.
    const send = this.compare.normalises ? (...call) => this.hands.post(...call) : post;
    if (!this.inside.isOpen && !this.why.isOpen) return send("predict", pixels, options, signal);
    return send("explain", pixels, { ...options, digit: this.why.digit }, signal);
  }

  /** Only the server knows what a file looks like at 28x28. That picture then meets the examples. */
  async #askAboutFile(file, options, signal) {
    const answer = await post("explain", file, { ...options, digit: this.why.digit }, signal);
    if (!this.hands.examples.all.length || answer.status === "blank") return answer;
    const second = await this.#askAbout(answer.input.flat(), { ...options, page: null }, signal);
    return second.taught ? { ...answer, ...second } : answer;
  }

  #show(answer) {
    const { status, finished } = answer;
    this.trouble.hide();
    this.models.noteAnswerFrom(answer.model);
    const isUnfinished = status === "blank" ? !this.pad.content.file : status === "not_a_digit" && !finished;
    this.#display(answer, isUnfinished ? "keep going…" : verdict(answer));
    if (!finished || this.pad.isPenDown) return;
    announce(verdict(answer));
    if (!answer.taught) this.hint.check(status);
  }

  #say(words, certainty) {
    $("#words").textContent = words;
    $("#certainty").textContent = certainty;
  }

  #display(answer, words) {
    const hasDigit = answer !== null && answer.digit !== null;
    const notes = [
      hasDigit && `${percent(answer.confidence)} sure`,
      answer?.taught && "as you taught",
      answer && this.models.chosen && `model ${answer.model}`,
      answer && !this.compare.normalises && "not normalised",
    ];
    this.region.dataset.status = answer?.status ?? "blank";
    $("#prediction").textContent = hasDigit ? answer.digit : "";
    this.#say(words, notes.filter(Boolean).join(" · "));
    this.bars.show(answer?.probabilities, answer?.not_a_digit);
    const canBeTaught = answer?.probabilities && answer.finished && this.compare.normalises;
    this.correction.offer(canBeTaught ? answer.input : null);
    paintInput($("#seen"), answer?.input);
    this.inside.show(answer);
    this.why.show(answer);
  }
}
