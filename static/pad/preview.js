// Shows a file on a pad as the server sees it, or its name until then.

import { pictureOf, ServerError } from "../common/api.js";
import { $ } from "../common/dom.js";

export class Preview {
  #file = null;

  constructor(pad) {
    this.image = $("img", pad);
    this.note = $(".no-preview", pad);
  }

  async show(file) {
    if (file === this.#file) return;
    this.#file = file;
    URL.revokeObjectURL(this.image.src);
    this.image.removeAttribute("src");
    this.image.hidden = true;
    this.note.textContent = file?.name ?? "";
    if (!file) return;
    try {
      const { picture, pages } = await pictureOf(file, 1);
      if (file !== this.#file) return;
      this.image.src = URL.createObjectURL(picture);
      this.image.hidden = false;
      this.note.textContent = pages > 1 ? `Page 1 of ${pages}` : "";
    } catch (error) {
      if (!(error instanceof ServerError)) throw error; // the answer fails too, and says why
    }
  }
}
