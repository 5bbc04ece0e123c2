// Points to the Number view when the Digit pad holds several digits.

import { post } from "./api.js";
import { $ } from "./dom.js";
import { Latest } from "./latest.js";
import { linePicture } from "./raster.js";
import { count } from "./words.js";

export class SeveralHint {
  constructor(pad, carryOver) {
    this.notice = $("#several");
    $("button", this.notice).addEventListener("click", () => carryOver(pad.content));
    this.readings = new Latest({
      ask: (signal) => post("read", pad.content.file ?? linePicture(pad.content.strokes).rows, {}, signal),
      show: ({ digits }) => {
        this.notice.hidden = digits.length < 2;
        $("span", this.notice).textContent = `That looks like ${count(digits.length, "digit")}.`;
      },
      fail: () => this.hide(), // the answer on show stands without a hint
    });
  }

  check() {
    this.readings.refresh();
  }

  hide() {
    this.readings.cancel();
    this.notice.hidden = true;
  }
}
