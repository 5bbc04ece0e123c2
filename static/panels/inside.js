// Inside: the input and every layer's activations, in the order the network computes them.

import { $, html } from "../common/dom.js";
import { paintInput, paintTiles } from "../common/paint.js";
import { count, percent } from "../common/words.js";
import { SIDE } from "../pad/raster.js";
import { Panel } from "./panel.js";

export class Inside extends Panel {
  #layout = "";
  #painters = [];

  constructor() {
    super("#inside");
    this.list = $("#layers");
  }

  show(answer) {
    this.setShown(this.list, this.isOpen && Boolean(answer?.layers?.length));
    if (this.list.hidden) return;
    const input = { name: "input", kind: "input", shape: [SIDE, SIDE], values: answer.input };
    const layers = [input, ...answer.layers];
    const layout = JSON.stringify(layers.map(({ name, shape }) => [name, shape]));
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.list.replaceChildren();
      this.#painters = layers.map((layer) => this.#addStep(layer));
    }
    layers.forEach(({ values }, at) => this.#painters[at](values));
  }

  #addStep({ name, kind, shape }) {
    const { size, picture, paint } = STEPS[kind](shape);
    picture.setAttribute("role", "img");
    picture.setAttribute("aria-label", `${name}: ${size}`);
    this.list.append(html("li", kind, html("h3", "", name, html("span", "aside", size)), picture));
    return paint;
  }
}

/** The first number of columns that leaves no ragged last row, if any does. */
const fullRows = (tiles, choices) => choices.find((columns) => tiles % columns === 0) ?? choices[0];

/** For each kind of layer: its size in words, an element, and how to paint values on it. */
const STEPS = {
  input([height, width]) {
    const picture = Object.assign(html("canvas", "screen"), { width, height });
    return { size: `${width} × ${height} pixels`, picture, paint: (rows) => paintInput(picture, rows) };
  },

  convolution([maps, height, width]) {
    const picture = html("canvas");
    const columns = fullRows(maps, width > 8 && maps <= 48 ? [8, 10, 12] : [16, 14, 12, 10]);
    const size = `${count(maps, "map")} of ${width} × ${height}`;
    return { size, picture, paint: (values) => paintTiles(picture, values, columns) };
  },

  dense([units]) {
    const picture = html("canvas");
    const columns = fullRows(units, units > 512 ? [64, 50] : [32, 25]);
    const paint = (values) =>
      paintTiles(
        picture,
        values.map((value) => [[value]]),
        columns,
      );
    return { size: count(units, "unit"), picture, paint };
  },

  output([digits]) {
    const cells = Array.from({ length: digits }, (_, digit) => html("span", "", digit));
    const paint = (values) =>
      cells.forEach((cell, digit) => {
        cell.style.setProperty("--share", values[digit].toFixed(4));
        cell.classList.toggle("lit", values[digit] > 0.5);
        cell.title = percent(values[digit]);
      });
    return { size: "one probability for each digit", picture: html("div", "outputs", ...cells), paint };
  },
};
