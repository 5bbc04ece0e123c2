// In Inside: one neuron's arithmetic, from its inputs and weights to what it passes on.

import { post } from "../common/api.js";
import { heading, html } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { columnsFor, paintTiles } from "../common/paint.js";
import { count, percent } from "../common/words.js";

const TERMS = 4; // the largest products, which are written out
const STAGES = {
  MaxPool: "the largest of its block of sums",
  ReLU: "ReLU keeps it if above 0",
  Sigmoid: "the sigmoid squashes it into 0 to 1",
  Tanh: "tanh squashes it into −1 to 1",
  calibration: "scaled, so that 90% means 90%",
  softmax: "softmax, among all the outputs",
};

export class Neuron {
  /** `{ layer, unit, title }`, or null. */
  chosen = null;

  /** `question()` gives what the Digit view would post. */
  constructor(question, onClose) {
    this.title = html("h4");
    this.body = html("div", "working");
    const close = Object.assign(html("button", "link", "Close"), { type: "button" });
    close.addEventListener("click", onClose);
    this.card = html("section", "neuron", html("div", "neuron-head", this.title, close), this.body);
    this.answers = new Latest({
      ask: async (signal) => {
        const [{ input, options }, { layer, unit, title }] = [question(), this.chosen];
        return { ...(await post("neuron", input, { ...options, layer, unit }, signal)), title };
      },
      show: (neuron) => this.#show(neuron),
      fail: ({ message }) => this.body.replaceChildren(html("p", "notice trouble", message)),
      region: this.card,
    });
  }

  /** Show the card at the end of `step`, or take it away if nothing is `chosen`. */
  choose(chosen, step) {
    this.answers.cancel();
    this.chosen = chosen;
    if (!chosen) return this.card.remove();
    if (this.card.parentNode !== step) {
      this.title.textContent = chosen.title;
      this.body.replaceChildren();
      step.append(this.card);
    }
    this.refresh();
  }

  refresh() {
    if (this.chosen) this.answers.refresh();
  }

  #show({ title, shape, bias, sum, stages, ...nested }) {
    const [inputs, weights] = [nested.inputs.flat(2), nested.weights.flat(2)];
    const products = inputs.map((input, at) => input * weights[at]);
    const largest = [...products.keys()]
      .sort((a, b) => Math.abs(products[b]) - Math.abs(products[a]))
      .slice(0, TERMS);
    const rest = largest.reduce((left, at) => left - products[at], sum - bias);
    const result = ({ name, value }) => (name === "softmax" ? percent(value) : figure(value));
    const rows = [
      ...largest.map((at) => row("term", `${figure(inputs[at])} × ${figure(weights[at])}`, products[at])),
      row("term", count(products.length - largest.length, "smaller product"), rest),
      row("term", "bias", bias),
      row("sum", "sum", sum),
      ...stages.map((stage) => row("stage", STAGES[stage.name] ?? stage.name, result(stage))),
    ];
    const pictures = [
      picture(inputs, shape, count(inputs.length, "input"), inputs.some((input) => input < 0)),
      html("span", "", "×"),
      picture(weights, shape, "weights", true),
      html("span", "", "="),
      picture(products, shape, "products", true),
    ];
    const isNew = !this.body.hasChildNodes();
    this.title.textContent = title;
    const table = html("table", "", html("tbody", "", ...rows));
    this.body.replaceChildren(html("div", "factors", ...pictures), table);
    if (isNew) this.card.scrollIntoView({ block: "nearest" });
  }
}

const figure = (value) => (Math.abs(value) < 0.0005 ? 0 : value).toFixed(3).replace("-", "−");

function row(kind, label, value) {
  const cell = html("td", "", typeof value === "number" ? figure(value) : value);
  return html("tr", kind, heading("row", label), cell);
}

function picture(values, shape, caption, isSigned) {
  const [tiles, height = 1, width = 1] = shape;
  const line = (start) => values.slice(start, start + width);
  const maps = Array.from({ length: tiles }, (_, tile) =>
    Array.from({ length: height }, (_, y) => line((tile * height + y) * width)),
  );
  const canvas = Object.assign(html("canvas"), { role: "img", ariaLabel: caption });
  const side = Math.ceil(Math.sqrt(tiles));
  paintTiles(canvas, maps, columnsFor(tiles, [side, side + 1, side + 2, side + 3]), isSigned);
  return html("figure", "", canvas, html("figcaption", "", caption));
}
