// The slider that picks a moment of a run. At its right end it follows the run as that goes on.

import { $ } from "../common/dom.js";
import { count } from "../common/words.js";

const FRAME_MS = 180; // a whole run takes about seven seconds

export class Replay {
  #frames = [];
  /** Null follows the newest frame. */
  #at = null;
  #timer = null;

  constructor(root, onMove) {
    this.onMove = onMove;
    [this.button, this.slider, this.label] = ["button", "input", "output"].map((tag) => $(tag, root));
    this.slider.addEventListener("input", () => this.#moveByHand(this.slider.valueAsNumber));
    this.button.addEventListener("click", () => (this.#timer ? this.#pause() : this.#play()));
  }

  get frame() {
    return this.#frames.at(this.#at ?? -1);
  }

  /** Call it again when `frames` has grown. */
  show(frames) {
    if (frames !== this.#frames) {
      this.#pause();
      [this.#frames, this.#at] = [frames, null];
    }
    const { frame } = this;
    this.slider.max = Math.max(frames.length - 1, 0);
    this.slider.value = frame?.frame ?? 0;
    this.slider.disabled = this.button.disabled = frames.length < 2;
    const moment = frame?.step
      ? `epoch ${+frame.epoch.toFixed(2)}, ${count(frame.step, "step")}`
      : "random weights";
    this.label.textContent = this.slider.ariaValueText = frame ? moment : "";
  }

  /** Go to the frame nearest to this many images seen. */
  seek(images) {
    const distances = this.#frames.map((frame) => Math.abs(frame.images - images));
    if (distances.length) this.#moveByHand(distances.indexOf(Math.min(...distances)));
  }

  #moveByHand(at) {
    this.#pause();
    this.#move(at);
  }

  #move(at) {
    this.#at = at < this.#frames.length - 1 ? at : null;
    if (this.#at === null) this.#pause();
    this.onMove();
  }

  #play() {
    this.#timer = setInterval(() => this.#move(this.#at + 1), FRAME_MS);
    $("span", this.button).textContent = "Pause";
    this.#move(this.#at ?? 0);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    $("span", this.button).textContent = "Replay";
  }
}
