// The Train view is built when it is first opened, so it costs the first screen nothing.

import { $ } from "../common/dom.js";

export class TrainView {
  #built = null;

  /** `onPicture(files)` hands files to the Digit view. */
  constructor(root, onPicture) {
    Object.assign(this, { root, onPicture });
    const enter = () => location.hash === "#train" && this.#enter();
    addEventListener("hashchange", enter);
    enter();
  }

  /** Its pad takes strokes alone, so a picture goes to the Digit view. */
  open(files) {
    location.hash = "digit";
    this.onPicture(files);
  }

  async #enter() {
    this.#built ??= import("./studio.js").then(({ Studio }) => {
      this.root.append($("template", this.root).content);
      return new Studio();
    });
    (await this.#built).refresh();
  }
}
