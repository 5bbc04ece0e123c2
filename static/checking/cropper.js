// A rectangle over a picture. Drag a new one, or move a corner by pointer or by arrow keys.

import { $, $$, layOver } from "../common/dom.js";
import { ARROWS } from "../common/keys.js";
import { clamp } from "../pad/raster.js";
import { turned, WHOLE } from "./geometry.js";

// Shares of the picture.
const KEY_STEP = 0.02;
const SMALLEST = 0.02; // less is a slip of the hand

export class Cropper {
  share = WHOLE;
  #turn = 0;
  /** While dragging, the corner that stays where it is. */
  #anchor = null;

  constructor(root) {
    this.root = root;
    this.corners = $$(".corner", root); // top left, top right, bottom left, bottom right
    root.addEventListener("pointerdown", (event) => {
      const corner = this.corners.indexOf(event.target);
      this.#anchor = corner < 0 ? this.#locate(event) : this.#corner(3 - corner);
      root.setPointerCapture(event.pointerId);
    });
    root.addEventListener(
      "pointermove",
      (event) => this.#anchor && this.#span(this.#anchor, this.#locate(event)),
    );
    root.addEventListener("lostpointercapture", () => (this.#anchor = null));
    this.corners.forEach((button, corner) =>
      button.addEventListener("keydown", (event) => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        const moved = this.#corner(corner).map((value, axis) => clamp(value + KEY_STEP * step[axis], 0, 1));
        this.#span(this.#corner(3 - corner), moved);
      }),
    );
  }

  start(share, turn) {
    this.#turn = turn;
    this.#set(share);
  }

  /** A reading that arrives meanwhile may turn the picture under the rectangle. */
  setTurn(turn) {
    this.start(turned(this.share, turn - this.#turn), turn);
  }

  #corner(which) {
    const [x, y, width, height] = this.share;
    return [which % 2 ? x + width : x, which > 1 ? y + height : y];
  }

  #locate({ clientX, clientY }) {
    const { left, top, width, height } = this.root.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
  }

  #span(a, b) {
    const [width, height] = [Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])];
    if (Math.min(width, height) >= SMALLEST)
      this.#set([Math.min(a[0], b[0]), Math.min(a[1], b[1]), width, height]);
  }

  #set(share) {
    this.share = share;
    layOver($(".selection", this.root), share);
  }
}
