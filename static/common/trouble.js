// A view's message about a failed request, with a button to try again.

import { $ } from "./dom.js";

export class Trouble {
  constructor(view, retry) {
    this.notice = $(".trouble", view);
    this.message = $("[role=alert]", this.notice);
    $("button", this.notice).addEventListener("click", retry);
  }

  show({ message }) {
    this.notice.hidden = false;
    // Every pen movement fails alike; a screen reader should hear it once.
    if (this.message.textContent !== message) this.message.textContent = message;
  }

  hide() {
    this.notice.hidden = true;
    this.message.textContent = "";
  }
}
