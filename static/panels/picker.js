// Choosing one neuron on a sheet of tiles, by pointer or by keys.

import { html, layOver } from "../common/dom.js";
import { ARROWS } from "../common/keys.js";
import { clamp } from "../pad/raster.js";

export class Picker {
  #unit = null;
  #values = [];
  #geometry = null;

  /** `shape` is tiles, height and width. `onChoose(unit, [tile, y, x])` hears of a choice. */
  constructor(canvas, shape, columns, onChoose) {
    Object.assign(this, { canvas, shape, columns, onChoose });
    this.marker = Object.assign(html("span", "marker"), { hidden: true });
    this.element = Object.assign(html("div", "picker", canvas, this.marker), { tabIndex: 0, role: "group" });
    this.element.ariaDescription = "Enter chooses the most active neuron, and the arrow keys another.";
    canvas.addEventListener("click", (event) => this.#click(event));
    this.element.addEventListener("keydown", (event) => this.#key(event));
  }

  /** The layer's values as a flat list, and what `paintTiles` returned for them. */
  follow(values, geometry) {
    this.#values = values;
    this.#geometry = geometry;
  }

  mark(unit) {
    this.#unit = unit;
    this.marker.hidden = unit === null;
    if (unit === null) return;
    const [{ zoom, stepX, stepY }, [tile, y, x]] = [this.#geometry, this.#place(unit)];
    const { width, height } = this.canvas;
    const left = (tile % this.columns) * stepX + x * zoom;
    const top = Math.floor(tile / this.columns) * stepY + y * zoom;
    layOver(this.marker, [left / width, top / height, zoom / width, zoom / height]);
  }

  #place(unit) {
    const [, height, width] = this.shape;
    return [Math.floor(unit / (height * width)), Math.floor(unit / width) % height, unit % width];
  }

  #click({ offsetX, offsetY }) {
    const [{ zoom, stepX, stepY }, [, height, width]] = [this.#geometry, this.shape];
    const scale = this.canvas.width / this.canvas.clientWidth;
    const cell = (pixels, step, side) =>
      Math.floor(pixels / step) * side + Math.min(Math.floor((pixels % step) / zoom), side - 1);
    this.#chooseAt(cell(offsetX * scale, stepX, width), cell(offsetY * scale, stepY, height));
  }

  #key(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!step || this.#unit === null) {
      const values = this.#values;
      return this.#choose(values.reduce((best, value, at) => (value > values[best] ? at : best), 0));
    }
    const [[tile, y, x], [, height, width]] = [this.#place(this.#unit), this.shape];
    const [across, down] = [(tile % this.columns) * width + x, Math.floor(tile / this.columns) * height + y];
    this.#chooseAt(across + step[0], down + step[1]);
  }

  /** `across` and `down` count neurons over the whole sheet. */
  #chooseAt(across, down) {
    const [tiles, height, width] = this.shape;
    const [x, y] = [clamp(across, 0, this.columns * width - 1), Math.max(down, 0)];
    const tile = Math.floor(y / height) * this.columns + Math.floor(x / width);
    if (tile < tiles) this.#choose((tile * height + (y % height)) * width + (x % width));
  }

  #choose(unit) {
    this.onChoose(unit, this.#place(unit));
  }
}
