// A surface that holds either strokes or an image file, with undo.
// The ink is SVG, so it survives any resize and is sharp at any pixel ratio.

import { $, svg } from "../common/dom.js";
import { Preview } from "./preview.js";
import { clamp } from "./raster.js";

const EMPTY = { strokes: [], frame: null, file: null };
const UNDO_DEPTH = 200;

export class Pad {
  /** `frame` is the rectangle on show, in the strokes' units. */
  content = EMPTY;
  #earlier = [];
  #pointer = null;

  /** `onChange(replaced)`: `replaced` is false while the same drawing merely grows. */
  constructor(element, tools, { onChange, drawsOverImages }) {
    Object.assign(this, { element, onChange, drawsOverImages });
    this.surface = $(".surface", element);
    this.ink = $(".ink", element);
    this.preview = new Preview(element);
    element.addEventListener("pointerdown", (event) => this.#begin(event));
    element.addEventListener("pointermove", (event) => this.#extend(event));
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
      element.addEventListener(type, (event) => this.#lift(event));
    }
    $(".undo", tools).addEventListener("click", () => this.undo());
    $(".clear", tools).addEventListener("click", () => this.clear());
  }

  get isEmpty() {
    return !this.content.file && !this.content.strokes.length;
  }

  get isPenDown() {
    return this.#pointer !== null;
  }

  load(content) {
    this.#remember();
    this.#replace({ ...EMPTY, ...content });
  }

  clear() {
    if (!this.isEmpty) this.load(EMPTY);
  }

  undo() {
    if (this.#earlier.length) this.#replace(this.#earlier.pop());
  }

  /** Fit a rectangle of the content into the pad, as the browser fits an image. */
  showFrame({ x, y, width, height }) {
    this.surface.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }

  #remember() {
    this.#earlier = [...this.#earlier.slice(1 - UNDO_DEPTH), this.content];
  }

  #replace(content) {
    this.#pointer = null;
    this.content = content;
    this.#render();
    this.onChange(true);
  }

  #begin(event) {
    const { strokes, file } = this.content;
    if (this.isPenDown || event.button !== 0 || (file && !this.drawsOverImages)) return;
    this.element.setPointerCapture(event.pointerId);
    this.#pointer = event.pointerId;
    this.#remember();
    const frame = this.#visibleFrame();
    this.content = { strokes: [...strokes, [this.#locate(event, frame)]], frame, file: null };
    this.#render();
    this.onChange(file !== null);
  }

  #extend(event) {
    if (event.pointerId !== this.#pointer) return;
    const stroke = this.content.strokes.at(-1);
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const move of coalesced.length ? coalesced : [event]) {
      stroke.push(this.#locate(move, this.content.frame));
    }
    this.ink.lastChild.setAttribute("d", outline(stroke));
    this.onChange(false);
  }

  #lift(event) {
    if (event.pointerId !== this.#pointer) return;
    this.#pointer = null;
    this.onChange(false);
  }

  /** The pad may have changed shape since the last stroke: widen the frame to fill it again. */
  #visibleFrame() {
    const { width, height } = this.element.getBoundingClientRect();
    const frame = this.content.frame ?? { x: 0, y: 0, width, height };
    const scale = Math.max(frame.width / width, frame.height / height);
    return {
      x: frame.x + (frame.width - width * scale) / 2,
      y: frame.y + (frame.height - height * scale) / 2,
      width: width * scale,
      height: height * scale,
    };
  }

  #locate({ clientX, clientY }, frame) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [
      frame.x + frame.width * clamp((clientX - left) / width, 0, 1),
      frame.y + frame.height * clamp((clientY - top) / height, 0, 1),
    ];
  }

  #render() {
    const { strokes, frame, file } = this.content;
    this.element.dataset.holds = file ? "image" : strokes.length ? "ink" : "nothing";
    if (frame) this.showFrame(frame);
    this.ink.replaceChildren(...strokes.map((stroke) => svg("path", { d: outline(stroke) })));
    this.preview.show(file);
  }
}

// The first point comes twice, so that a tap leaves a dot.
const outline = (stroke) => `M${stroke[0]}L${stroke.join(" ")}`;
