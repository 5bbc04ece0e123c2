// Compare: every model's answer to the same input, and the switch that turns normalising off.

import { post } from "../common/api.js";
import { $, html } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { count, percent } from "../common/words.js";
import { Panel } from "./panel.js";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

export class Compare extends Panel {
  #cells = new Map();

  /** `question()` gives what the Digit view would post. */
  constructor({ models, question, refresh, fail }) {
    super("#compare");
    this.models = models;
    this.switch = $("#normalise");
    this.switch.addEventListener("change", refresh);
    models.addEventListener("load", () => {
      $("#models tbody").replaceChildren(...models.cards.map((card) => this.#row(card)));
    });
    this.answers = new Latest({
      ask: (signal) => this.#askAll(question(), signal),
      show: (answers) => answers.forEach((answer) => showAnswer(this.#cells.get(answer.model), answer)),
      fail: (error) => {
        this.#wipe();
        fail(error);
      },
      region: $("#models"),
    });
    this.root.addEventListener("toggle", () => this.isOpen || this.reset());
  }

  get normalises() {
    return this.switch.checked;
  }

  /** Turn normalising on, and say whether it was off. */
  restoreNormalising() {
    const wasOff = !this.normalises;
    this.switch.checked = true;
    return wasOff;
  }

  refresh() {
    if (this.isOpen) this.answers.refresh();
  }

  reset() {
    this.answers.cancel();
    this.#wipe();
  }

  #wipe() {
    for (const cell of this.#cells.values()) cell.replaceChildren();
  }

  // In turn, so that one visitor's photo takes one place in the server's queue.
  async #askAll({ input, options }, signal) {
    await this.models.load();
    const answers = [];
    for (const { name } of this.models.cards) {
      if (signal.aborted) break;
      answers.push(await post("predict", input, { ...options, model: name }, signal));
    }
    return answers;
  }

  #row({ name, description, architecture, parameters, multiply_adds, file_bytes, scores }) {
    const heading = html("th", "", ...captioned(name, description || architecture));
    Object.assign(heading, { scope: "row", title: architecture });
    const size = html("td", "", ...captioned(compact.format(parameters), "weights"));
    size.title = `${count(multiply_adds, "multiply-add")}, ${count(file_bytes, "byte")} on disk`;
    this.#cells.set(name, html("td", "model-answer"));
    return html("tr", "", heading, size, html("td", "", ...score(scores)), this.#cells.get(name));
  }
}

const captioned = (text, caption) => [html("b", "", text), html("span", "aside", caption)];

function score({ mnist_test, validation }) {
  const share = mnist_test ?? validation ?? null;
  if (share === null) return captioned("–", "no score");
  return captioned(`${(100 * share).toFixed(2)}%`, share === mnist_test ? "MNIST test" : "validation");
}

function showAnswer(cell, { status, digit, confidence }) {
  const caption = digit !== null ? percent(confidence) : status === "blank" ? "no ink" : "no digit";
  cell.dataset.status = status;
  cell.replaceChildren(...captioned(digit ?? "–", status === "unsure" ? `unsure, ${caption}` : caption));
}
