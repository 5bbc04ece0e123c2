// Ten probability bars. Given `onChoose`, each is a button.

import { html, press } from "./dom.js";
import { percent } from "./words.js";

export class Bars {
  constructor(root, onChoose) {
    this.bars = Array.from({ length: 10 }, (_, digit) => {
      const track = html("span", "track", html("span", "fill"), html("span", "share"));
      const bar = html(onChoose ? "button" : "div", "bar", track, html("span", "label", digit));
      if (onChoose) {
        bar.setAttribute("aria-keyshortcuts", digit);
        bar.addEventListener("click", () => onChoose(digit));
      } else {
        bar.setAttribute("role", "img");
      }
      return bar;
    });
    root.append(...this.bars);
    this.show(null);
  }

  show(probabilities) {
    const highest = probabilities ? Math.max(...probabilities) : null;
    this.bars.forEach((bar, digit) => {
      const share = probabilities?.[digit] ?? 0;
      bar.style.setProperty("--share", share.toFixed(4));
      bar.classList.toggle("highest", share === highest);
      bar.setAttribute("aria-label", `${digit}: ${percent(share)}`);
      bar.querySelector(".share").textContent = share >= 0.005 ? percent(share) : "";
    });
  }

  markChosen(digit) {
    press(this.bars, digit);
  }
}
