// Inside: the input and every layer's activations, in the order the network computes them.

import { $, $$, html, press } from "../common/dom.js";
import { columnsFor, paintInput, paintTiles } from "../common/paint.js";
import { count, percent } from "../common/words.js";
import { SIDE } from "../pad/raster.js";
import { Neuron } from "./neuron.js";
import { Panel } from "./panel.js";
import { Picker } from "./picker.js";

export class Inside extends Panel {
  #layout = "";
  #steps = [];

  /** `question()` gives what the Digit view would post. */
  constructor(question) {
    super("#inside");
    this.list = $("#layers");
    this.neuron = new Neuron(question, () => this.#choose(null));
  }

  show(answer) {
    this.setShown(this.list, this.isOpen && Boolean(answer?.layers?.length));
    if (this.list.hidden) return this.neuron.answers.cancel();
    const input = { name: "input", kind: "input", shape: [SIDE, SIDE], values: answer.input };
    const layers = [input, ...answer.layers];
    const layout = JSON.stringify(layers.map(({ name, shape }) => [name, shape]));
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#choose(null);
      this.list.replaceChildren();
      this.#steps = layers.map((layer, at) => this.#addStep(layer, at - 1));
    }
    layers.forEach(({ values }, at) => this.#steps[at].paint(values));
    this.neuron.refresh();
  }

  #addStep({ name, kind, shape }, layer) {
    const choose = (unit, which) => this.#choose({ layer, unit, title: `${name}, ${which}` });
    const step = STEPS[kind](shape, choose);
    step.picture.ariaLabel = `${name}: ${step.size}`;
    this.list.append(html("li", kind, html("h3", "", name, html("span", "aside", step.size)), step.picture));
    return step;
  }

  #choose(chosen) {
    this.#steps.forEach((step, at) => step.mark?.(at - 1 === chosen?.layer ? chosen.unit : null));
    this.neuron.choose(chosen, chosen && $$("li", this.list)[chosen.layer + 1]);
  }
}

/** Tiles of neurons, among which one can be chosen. `mapsOf(values)` gives a tile for each map. */
function sheet(size, shape, columns, mapsOf, choose) {
  const canvas = html("canvas");
  const picker = new Picker(canvas, shape, columns, choose);
  const paint = (values) => picker.follow(values.flat(2), paintTiles(canvas, mapsOf(values), columns));
  return { size, picture: picker.element, paint, mark: (unit) => picker.mark(unit) };
}

/** For each kind of layer: its size in words, an element, and how to paint values and a choice on it. */
const STEPS = {
  input([height, width]) {
    const picture = Object.assign(html("canvas", "screen"), { width, height, role: "img" });
    return { size: `${width} × ${height} pixels`, picture, paint: (rows) => paintInput(picture, rows) };
  },

  convolution([maps, height, width], choose) {
    const columns = columnsFor(maps, width > 8 && maps <= 48 ? [8, 10, 12] : [16, 14, 12, 10]);
    const size = `${count(maps, "map")} of ${width} × ${height}`;
    const chosen = (unit, [map, y, x]) => choose(unit, `map ${map + 1}, row ${y + 1}, column ${x + 1}`);
    return sheet(size, [maps, height, width], columns, (values) => values, chosen);
  },

  dense([units], choose) {
    const columns = columnsFor(units, units > 512 ? [64, 50] : [32, 25]);
    const mapsOf = (values) => values.map((value) => [[value]]);
    const chosen = (unit) => choose(unit, `unit ${unit + 1}`);
    return sheet(count(units, "unit"), [units, 1, 1], columns, mapsOf, chosen);
  },

  output([outputs], choose) {
    const cells = Array.from({ length: outputs }, (_, unit) => {
      const cell = unit < 10 ? html("button", "", unit) : html("button", "none", "none");
      cell.addEventListener("click", () => choose(unit, unit < 10 ? `digit ${unit}` : "no digit"));
      return cell;
    });
    const paint = (values) =>
      cells.forEach((cell, unit) => {
        cell.style.setProperty("--share", values[unit].toFixed(4));
        cell.classList.toggle("lit", values[unit] > 0.5);
        cell.title = percent(values[unit]);
      });
    const picture = Object.assign(html("div", "outputs", ...cells), { role: "group" });
    return { size: "the chance of each", picture, paint, mark: (unit) => press(cells, unit) };
  },
};
