// A surface that holds either strokes or a file.
// The ink is SVG, so it survives any resize and is sharp at any pixel ratio.

import { $, svg } from "../common/dom.js";
import { clamp } from "./raster.js";

export const EMPTY = { strokes: [], frame: null, file: null };

// In screen pixels.
const TAP_SLIP = 5; // a hand moves this far without meaning to
const PINCH_START = 30; // a second finger that lands later in a stroke than this is a palm
const PINCH_MOVE = 10; // and so is one that moves less than this

export class Pad {
  /** `frame` is the rectangle on show, in the strokes' units. */
  content = EMPTY;
  /** The pointer that is down: its first event, whether it has inked yet, and a second finger. */
  #press = null;
  #tapped = null;

  /**
   * `onChange(replaced)`: `replaced` is false while the same drawing merely grows.
   * `tapAt(point)` may give a function, which a tap there calls instead of leaving a dot.
   */
  constructor(element, history, { onChange, tapAt = () => null }) {
    Object.assign(this, { element, history, onChange, tapAt });
    this.surface = $(".surface", element);
    this.ink = $(".ink", element);
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
      element.addEventListener(type, (event) => this.#lift(event));
    }
    element.addEventListener("click", () => this.#tapped?.());
    // Otherwise a quick stroke counts as a fling, and the next tap only stops it.
    const holdStill = (event) => this.content.file || (event.cancelable && event.preventDefault());
    element.addEventListener("touchmove", holdStill, { passive: false });
  }

  get isEmpty() {
    return !this.content.file && !this.content.strokes.length;
  }

  get isPenDown() {
    return Boolean(this.#press?.inks);
  }

  /** Replace the content, as a step that can be undone. */
  load(content) {
    this.#remember();
    this.#replace({ ...EMPTY, ...content });
  }

  clear() {
    if (!this.isEmpty) this.load(EMPTY);
  }

  /** Replace the content, and tell nobody. */
  show(content) {
    if (content === this.content) return;
    this.#press = null;
    this.content = content;
    this.#render();
  }

  #remember() {
    const { content } = this;
    this.history.remember(() => this.#replace(content));
  }

  #replace(content) {
    this.show(content);
    this.onChange(true);
  }

  #down(event) {
    if (this.#press) return this.#noteSecondFinger(event);
    this.#tapped = null;
    // On a photo, a finger or a pen scrolls the page.
    if (event.button !== 0 || (this.content.file && event.pointerType !== "mouse")) return;
    this.element.setPointerCapture(event.pointerId);
    this.#press = { first: event, reach: 0, inks: false, second: null };
    this.#tapped = this.tapAt(this.#locate(event, this.#visibleFrame()));
    if (!this.#tapped) this.#beginStroke();
  }

  #noteSecondFinger(event) {
    const { first, reach } = this.#press;
    const fingers = first.pointerType === "touch" && event.pointerType === "touch";
    if (fingers && reach < PINCH_START) this.#press.second = event;
  }

  #beginStroke() {
    const { strokes, file } = this.content;
    this.#press.inks = true;
    this.#tapped = null;
    this.#remember();
    const frame = this.#visibleFrame();
    this.content = { strokes: [...strokes, [this.#locate(this.#press.first, frame)]], frame, file: null };
    this.#render();
    this.onChange(file !== null);
  }

  #move(event) {
    if (!this.#press) return;
    const { first, second, inks } = this.#press;
    if (event.pointerId === second?.pointerId && distance(event, second) > PINCH_MOVE) this.#withdraw();
    if (event.pointerId !== first.pointerId) return;
    this.#press.reach = Math.max(this.#press.reach, distance(event, first));
    if (!inks && this.#press.reach <= TAP_SLIP) return;
    if (!inks) this.#beginStroke();
    const stroke = this.content.strokes.at(-1);
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const move of coalesced.length ? coalesced : [event]) {
      stroke.push(this.#locate(move, this.content.frame));
    }
    this.ink.lastChild.setAttribute("d", outline(stroke));
    this.onChange(false);
  }

  /** What began as a stroke was a pinch. */
  #withdraw() {
    const { inks } = this.#press;
    this.#press = this.#tapped = null;
    if (inks) this.history.undo();
  }

  #lift(event) {
    if (event.pointerId !== this.#press?.first.pointerId) return;
    const { inks } = this.#press;
    this.#press = null;
    if (!inks) return;
    this.content = { ...this.content }; // the stroke grew in place, which whoever stored it cannot tell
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
    if (frame) this.surface.setAttribute("viewBox", `${frame.x} ${frame.y} ${frame.width} ${frame.height}`);
    this.ink.replaceChildren(...strokes.map((stroke) => svg("path", { d: outline(stroke) })));
  }
}

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

// The first point comes twice, so that a tap leaves a dot.
export const outline = (stroke) => `M${stroke[0]}L${stroke.join(" ")}`;
