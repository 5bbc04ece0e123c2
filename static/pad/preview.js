// Shows an image file on a pad, or its name when only the server can decode it (HEIC, TIFF).

import { $ } from "../common/dom.js";

export class Preview {
  #file = null;

  constructor(pad) {
    this.image = $("img", pad);
    this.note = $(".no-preview", pad);
    this.image.addEventListener("load", () => (this.image.hidden = false));
    this.image.addEventListener("error", () => (this.note.hidden = this.#file === null));
  }

  show(file) {
    if (file === this.#file) return;
    this.#file = file;
    URL.revokeObjectURL(this.image.src);
    this.image.removeAttribute("src");
    this.image.hidden = this.note.hidden = true;
    if (!file) return;
    this.note.textContent = `This browser can't display ${file.name}`;
    this.image.src = URL.createObjectURL(file);
  }
}
