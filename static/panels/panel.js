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
}
