// The Train view is built when it is first opened, so it costs the first screen nothing.

import { AWAY } from "../common/api.js";
import { $, html } from "../common/dom.js";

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
    this.#built ??= import("./studio.js").then(
      ({ Studio }) => {
        this.root.append($("template", this.root).content);
        return new Studio();
      },
      () => this.#sayAway(),
    );
    (await this.#built)?.refresh();
  }

  /** A browser remembers that a module failed, so only a reload can help. */
  #sayAway() {
    const notice = html("p", "notice trouble", `${AWAY} Then reload this page.`);
    this.root.append(Object.assign(notice, { role: "alert" }));
  }
}
