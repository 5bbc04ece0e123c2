// What the three panels share: each is a <details> that does no work while closed.

import { $ } from "../common/dom.js";

export class Panel {
  constructor(selector) {
    this.root = $(selector);
  }

  get isOpen() {
    return this.root.open;
  }

  open() {
    this.root.open = true;
  }

  /** Show or hide `part`. The panel keeps its height meanwhile, or the page would jump. */
  setShown(part, isShown) {
    const body = $(".panel-body", this.root);
    if (isShown || !this.isOpen) body.style.minHeight = "";
    else if (!part.hidden) body.style.minHeight = `${body.offsetHeight}px`;
    part.hidden = !isShown;
  }
}
