// A sheet's picture with its boxes, and the tools that rotate, crop and remove it.

import { $ } from "../common/dom.js";
import { drawBoxes } from "./boxes.js";
import { Cropper } from "./cropper.js";
import { gap, turned, WHOLE, within } from "./geometry.js";
import { canvasOf } from "./pictures.js";

const REACH = 28; // screen pixels: a tap this near a box chooses it, however small the box is

export class Viewer {
  #sheet = null;
  #canvas = null;
  #isCropping = false;

  /** `onMode()` follows the start and the end of cropping. */
  constructor(root, stack, { onChoose, onMode }) {
    Object.assign(this, { root, stack, onChoose, onMode });
    this.photo = $(".photo", root);
    this.cropper = new Cropper($(".cropper", root));
    const on = (selector, act) => $(selector, root).addEventListener("click", act);
    on(".photo", (event) => this.#isCropping || this.#tap(event));
    on(".rotate", () =>
      stack.reframe(this.#sheet, { turn: (this.#sheet.turn + 90) % 360, crop: this.#sheet.crop }),
    );
    on(".remove", () => stack.remove(this.#sheet));
    on(".crop", () => this.#setCropping(true));
    on(".cancel-crop", () => this.#setCropping(false));
    on(".apply-crop", () => this.#applyCrop());
    root.addEventListener("keydown", (event) => {
      if (!this.#isCropping) return;
      if (event.key === "Escape") this.#setCropping(false);
      else if (event.key === "Enter" && event.target.matches(".corner")) this.#applyCrop();
      else return;
      event.preventDefault();
    });
  }

  render(sheet, chosen) {
    if (sheet !== this.#sheet) this.#isCropping = false;
    this.#sheet = sheet;
    this.root.hidden = !sheet;
    if (!sheet) return this.#paint(null);
    const isCropping = this.#isCropping;
    $(".no-preview", this.root).textContent = sheet.picture ? "" : sheet.title;
    $(".rotate", this.root).disabled = $(".crop", this.root).disabled = !sheet.picture;
    $(".picture-tools", this.root).hidden = isCropping;
    $(".crop-tools", this.root).hidden = this.cropper.root.hidden = !isCropping;
    this.cropper.setTurn(sheet.turn);
    if (sheet.reading) $(".surface", this.photo).setAttribute("viewBox", sheet.reading.frame.join(" "));
    drawBoxes($(".boxes", this.photo), isCropping ? [] : sheet.currentFields, chosen);
    this.#paint(sheet.picture && canvasOf(sheet, isCropping ? WHOLE : sheet.crop));
  }

  async #paint(coming) {
    if (coming === this.#canvas) return;
    this.#canvas = coming;
    this.photo.classList.add("changing"); // new boxes must not lie over the old picture
    this.photo.hidden = !coming;
    const canvas = await coming;
    if (coming !== this.#canvas) return;
    $(".paper", this.photo).replaceChildren(canvas ?? "");
    if (canvas) this.photo.style.setProperty("--ratio", canvas.width / canvas.height);
    this.photo.classList.remove("changing");
  }

  #tap({ clientX, clientY }) {
    const { currentFields: fields, reading } = this.#sheet;
    if (!fields.length) return;
    const { left, top, width, height } = this.photo.getBoundingClientRect();
    const point = within(reading.frame, [(clientX - left) / width, (clientY - top) / height, 0, 0]);
    // The boxes of a tilted table overlap: there the nearest middle decides.
    const middle = ({ box }) => gap(point, within(box, [0.5, 0.5, 0, 0]));
    const [nearest] = fields.toSorted(
      (a, b) => gap(point, a.box) - gap(point, b.box) || middle(a) - middle(b),
    );
    if ((gap(point, nearest.box) * width) / reading.frame[2] <= REACH) this.onChoose(nearest);
  }

  #setCropping(on) {
    this.#isCropping = on;
    if (on) this.cropper.start(turned(this.#sheet.crop, this.#sheet.turn), this.#sheet.turn);
    this.onMode();
    $(on ? ".corner" : ".crop", this.root).focus({ preventScroll: true });
  }

  #applyCrop() {
    const { turn, crop: before } = this.#sheet;
    const crop = turned(this.cropper.share, -turn);
    this.#setCropping(false);
    if (crop.some((value, at) => Math.abs(value - before[at]) > 1e-6))
      this.stack.reframe(this.#sheet, { turn, crop });
  }
}
