// A message about a failed request, with a button to try again where that could help.

import { $, say } from "./dom.js";

export class Trouble {
  constructor(root, retry) {
    this.notice = $(".trouble", root);
    this.message = $("[role=alert]", this.notice);
    this.button = $("button", this.notice);
    this.button.addEventListener("click", retry);
  }

  show({ message, lasting }) {
    const isNew = this.notice.hidden;
    this.notice.hidden = false;
    this.button.hidden = lasting;
    say(this.message, message);
    // Other failures come while the user draws, when the page must hold still.
    if (isNew && lasting) this.notice.scrollIntoView({ block: "nearest" });
  }

  hide() {
    this.notice.hidden = true;
    this.message.textContent = "";
  }
}
