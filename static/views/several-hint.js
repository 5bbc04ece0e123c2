// Points to the Number view when the Digit pad holds several digits.

import { post } from "../common/api.js";
import { $ } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { count } from "../common/words.js";
import { bounds, linePicture } from "../pad/raster.js";

// The reader finds digits in letters, doodles and squared paper too, but thinks little of them.
const LIKELY = 0.5;

export class SeveralHint {
  constructor(pad, carryOver) {
    this.pad = pad;
    this.notice = $("#several");
    $("button", this.notice).addEventListener("click", () => carryOver(pad.content));
    this.readings = new Latest({
      region: this.notice,
      ask: (signal) => {
        const { file, strokes } = pad.content;
        return post("read", file ?? linePicture(strokes).rows, file ? { page: 1 } : { rotation: 0 }, signal);
      },
      show: ({ digits }) => {
        const expectedRight = digits.reduce((sum, { confidence }) => sum + confidence, 0);
        this.notice.hidden = digits.length < 2 || expectedRight < LIKELY * digits.length;
        $("span", this.notice).textContent = `That looks like ${count(digits.length, "digit")}.`;
      },
      fail: () => this.hide(), // the answer on show stands without a hint
    });
  }

  /** Look for several digits, if the answer's `status` or the drawing's shape suggests them. */
  check(status) {
    const { strokes } = this.pad.content;
    const { width, height } = bounds(strokes);
    // At 28x28, close neighbours can merge into what passes for one digit.
    const wide = strokes.length > 1 && width > height;
    if (wide || status === "not_a_digit" || status === "unsure") this.readings.refresh();
  }

  hide() {
    this.readings.cancel();
    this.notice.hidden = true;
  }
}
