// A bar for each digit, and one for "no digit" if the model has that output.
// Given `onChoose`, each digit's bar is a button.

import { html, press } from "./dom.js";
import { chances, percent } from "./words.js";

export class Bars {
  constructor(root, onChoose) {
    const track = () => html("span", "track", html("span", "fill"), html("span", "share"));
    this.bars = Array.from({ length: 10 }, (_, digit) => {
      const bar = html(onChoose ? "button" : "div", "bar", track(), html("span", "label", digit));
      if (onChoose) {
        bar.setAttribute("aria-keyshortcuts", digit);
        bar.addEventListener("click", () => onChoose(digit));
      } else {
        bar.setAttribute("role", "img");
      }
      return bar;
    });
    this.none = html("div", "bar none", track(), html("span", "label", "none"));
    Object.assign(this.none, { role: "img", title: "The chance that it is no digit", hidden: true });
    root.append(...this.bars, this.none);
    this.show(null);
  }

  /** Takes an answer's `probabilities` and `not_a_digit`. With no answer, the same bars stay. */
  show(probabilities, notADigit = null) {
    if (probabilities || notADigit !== null) this.none.hidden = notADigit === null;
    const shares = probabilities && [...chances({ probabilities, not_a_digit: notADigit }), notADigit ?? 0];
    const highest = shares ? Math.max(...shares) : null;
    [...this.bars, this.none].forEach((bar, at) => {
      const share = shares?.[at] ?? 0;
      bar.style.setProperty("--share", share.toFixed(4));
      bar.classList.toggle("highest", share === highest);
      bar.setAttribute("aria-label", `${bar === this.none ? "no digit" : at}: ${percent(share)}`);
      bar.querySelector(".share").textContent = share >= 0.005 ? percent(share) : "";
    });
  }

  markChosen(digit) {
    press(this.bars, digit);
  }
}
