// Compare: every model's answer to the same input, and the switch that turns normalising off.

import { post, ServerError } from "../common/api.js";
import { $, heading, html } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { Trouble } from "../common/trouble.js";
import { compact, count, percent } from "../common/words.js";
import { Panel } from "./panel.js";

export class Compare extends Panel {
  #cells = new Map();
  #isAsked = false;

  /** `question()` gives what the Digit view would post. */
  constructor({ models, question, refresh }) {
    super("#compare");
    this.models = models;
    this.switch = $("#normalise");
    this.switch.addEventListener("change", refresh);
    models.addEventListener("load", () => {
      const isReload = this.#cells.size > 0;
      this.#cells.clear();
      $("#models tbody").replaceChildren(...models.cards.map((card) => this.#row(card)));
      if (isReload && this.#isAsked) this.refresh();
    });
    this.trouble = new Trouble(this.root, refresh);
    this.answers = new Latest({
      ask: (signal) => this.#askAll(question(), signal),
      show: (answers) => this.#show(answers),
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
    this.#isAsked = this.isOpen;
    if (this.isOpen) this.answers.refresh();
  }

  reset() {
    this.answers.cancel();
    this.#isAsked = false;
    this.#show(new Map());
  }

  /** `answers` maps a model's name to its answer, or to the error that came instead. */
  #show(answers) {
    for (const [name, cell] of this.#cells) showAnswer(cell, answers.get(name));
    const error = [...answers.values()].find((answer) => answer instanceof ServerError);
    if (error) this.trouble.show(error);
    else this.trouble.hide();
  }

  // In turn, so that one visitor's photo takes one place in the server's queue.
  async #askAll({ input, options }, signal) {
    await this.models.load();
    const answers = new Map(this.models.error && [[null, this.models.error]]);
    const instead = (error) => (error instanceof ServerError ? error : Promise.reject(error));
    for (const { name } of this.models.cards) {
      if (signal.aborted) break;
      answers.set(name, await post("predict", input, { ...options, model: name }, signal).catch(instead));
    }
    return answers;
  }

  #row({ name, description, architecture, parameters, multiply_adds, file_bytes, scores }) {
    const about = html("span", "aside description", description);
    const title = heading("row", ...captioned(name, architecture), about);
    const size = html("td", "", ...captioned(compact(parameters), "weights"));
    size.title = `${count(multiply_adds, "multiply-add")}, ${count(file_bytes, "byte")} on disk`;
    this.#cells.set(name, html("td", "model-answer"));
    return html("tr", "", title, size, html("td", "", ...score(scores)), this.#cells.get(name));
  }
}

const captioned = (text, caption) => [html("b", "", text), html("span", "aside", caption)];

function score({ mnist_test, validation }) {
  const share = mnist_test ?? validation ?? null;
  if (share === null) return captioned("–", "no score");
  return captioned(`${(100 * share).toFixed(2)}%`, share === mnist_test ? "MNIST test" : "validation");
}

function showAnswer(cell, answer) {
  if (!answer || answer instanceof ServerError) {
    cell.dataset.status = "blank";
    return cell.replaceChildren(answer ? html("span", "aside", "no answer") : "");
  }
  const { status, digit, confidence } = answer;
  const caption = digit !== null ? percent(confidence) : status === "blank" ? "no ink" : "no digit";
  cell.dataset.status = status;
  cell.replaceChildren(...captioned(digit ?? "–", status === "unsure" ? `unsure, ${caption}` : caption));
}
