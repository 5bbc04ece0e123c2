// The Digit view: from the square pad to the answer, and to the panels that are open.

import { post } from "../common/api.js";
import { Bars } from "../common/bars.js";
import { $, $$, announce } from "../common/dom.js";
import { History } from "../common/history.js";
import { Latest } from "../common/latest.js";
import { paintInput } from "../common/paint.js";
import { Trouble } from "../common/trouble.js";
import { percent, verdict } from "../common/words.js";
import { Pad } from "../pad/pad.js";
import { Preview } from "../pad/preview.js";
import { digitPicture, wholePadPicture } from "../pad/raster.js";
import { Compare } from "../panels/compare.js";
import { Inside } from "../panels/inside.js";
import { Models } from "../panels/models.js";
import { Why } from "../panels/why.js";
import { SeveralHint } from "./several-hint.js";

export class DigitView {
  /** `carryOver(content)` hands the pad's content to the Number view. */
  constructor(root, carryOver) {
    const refresh = () => this.#refresh();
    const fail = (error) => this.trouble.show(error);
    this.root = root;
    this.region = $("#digit-answer");
    const history = new History();
    this.pad = new Pad($("#pad"), history, { onChange: (replaced) => this.#padChanged(replaced) });
    this.preview = new Preview($("#pad"));
    $(".undo", root).addEventListener("click", () => history.undo());
    $(".clear", root).addEventListener("click", () => this.pad.clear());
    this.bars = new Bars($("#bars"), (digit) => this.#askWhy(digit));
    this.trouble = new Trouble(root, refresh);
    this.hint = new SeveralHint(this.pad, carryOver);
    this.models = new Models({ onChoose: refresh, fail });
    this.inside = new Inside();
    this.why = new Why((digit) => this.#askWhy(digit));
    this.compare = new Compare({ models: this.models, question: () => this.#question(), refresh });
    this.answers = new Latest({
      ask: (signal) => this.#ask(signal),
      show: (answer) => this.#show(answer),
      fail: (error) => {
        this.#display(null, "no answer");
        fail(error);
        if (error.lasting && this.models.chosen) this.models.reload(); // it may be gone since a restart
      },
      region: this.region,
      onLate: () => this.#say("looking…", ""),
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
      this.answers.cancel();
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
    this.#refresh();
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
    this.hint.hide();
    if ($(".panel[open]")) this.models.load();
    if (this.pad.isEmpty) return;
    this.answers.refresh();
    this.compare.refresh();
  }

  /** What to post for the pad as it is now. */
  #question() {
    const { strokes, frame, file } = this.pad.content;
    const { normalises } = this.compare;
    const options = { model: this.models.chosen, normalize: normalises ? null : false };
    if (file) return { input: file, options: { ...options, page: 1 } };
    const rows = normalises ? digitPicture(strokes) : wholePadPicture(strokes, frame);
    return { input: rows.flat(), rows, options };
  }

  async #ask(signal) {
    const { input, rows, options } = this.#question();
    const finished = !this.pad.isPenDown;
    // Only the server knows what a file looks like at 28x28.
    if (!rows || this.inside.isOpen || this.why.isOpen) {
      const explained = await post("explain", input, { ...options, digit: this.why.digit }, signal);
      return { ...explained, finished };
    }
    const predicted = await post("predict", input, options, signal);
    return { ...predicted, input: rows.map((row) => row.map((ink) => ink / 255)), finished };
  }

  #show(answer) {
    const { status, finished } = answer;
    this.trouble.hide();
    this.models.noteAnswerFrom(answer.model);
    this.#display(answer, status === "not_a_digit" && !finished ? "keep going…" : verdict(answer));
    if (!finished || this.pad.isPenDown) return;
    announce(verdict(answer));
    this.hint.check(status);
  }

  #say(words, certainty) {
    $("#words").textContent = words;
    $("#certainty").textContent = certainty;
  }

  #display(answer, words) {
    const hasDigit = answer !== null && answer.digit !== null;
    const notes = [
      hasDigit && `${percent(answer.confidence)} sure`,
      answer && this.models.chosen && `model ${answer.model}`,
      answer && !this.compare.normalises && "not normalised",
    ];
    this.region.dataset.status = answer?.status ?? "blank";
    $("#prediction").textContent = hasDigit ? answer.digit : "";
    this.#say(words, notes.filter(Boolean).join(" · "));
    this.bars.show(answer?.probabilities);
    paintInput($("#seen"), answer?.input);
    this.inside.show(answer);
    this.why.show(answer);
  }
}
