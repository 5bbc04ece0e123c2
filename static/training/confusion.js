// A finished run's confusion matrix, and the test digits behind whichever cell is chosen.

import { $, $$, heading, html } from "../common/dom.js";
import { ARROWS } from "../common/keys.js";
import { Latest } from "../common/latest.js";
import { count } from "../common/words.js";
import { digitsOf } from "./service.js";
import { showDigits } from "./tiles.js";

const DIGITS = 10;

const nameOf = (answer) => (answer < DIGITS ? answer : "no digit");

export class Confusion {
  #run = null;
  #buttons = [];
  #cell = [0, 0];

  constructor(fail) {
    [this.root, this.table, this.figure] = [$("#mistakes"), $("#confusion"), $("#behind")];
    this.digits = new Latest({
      ask: (signal) => digitsOf(this.#run.id, ...this.#cell, signal),
      show: (tiles) => this.#showDigits(tiles),
      fail,
      region: this.figure,
    });
    // The whole matrix is one stop for Tab, and the arrows move within it.
    this.table.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [[label, answer], [across, down]] = [this.#cell, ARROWS[event.key]];
      this.#buttons[label + down]?.[answer + across]?.click();
    });
  }

  show(run) {
    const finished = run?.state === "finished" ? run : null;
    this.root.hidden = !finished;
    if (finished === this.#run) return;
    this.#run = finished;
    this.digits.cancel();
    if (finished) this.#build(finished.end.confusion.slice(0, DIGITS));
  }

  #build(counts) {
    const mistakes = counts.map((row, label) => row.map((number, answer) => (answer === label ? 0 : number)));
    const worst = Math.max(...mistakes.flat());
    this.#buttons = counts.map((row, label) =>
      row.map((number, answer) => {
        const button = html("button", label === answer ? "right" : "", number || "");
        button.ariaLabel = `${label} read as ${nameOf(answer)}: ${number}`;
        button.style.setProperty("--share", mistakes[label][answer] / (worst || 1));
        button.addEventListener("click", () => {
          this.#choose(label, answer);
          button.focus();
        });
        return button;
      }),
    );
    const answers = counts[0].map((_, answer) => heading("col", answer < DIGITS ? answer : "–"));
    const rows = this.#buttons.map((buttons, label) =>
      html("tr", "", heading("row", label), ...buttons.map((button) => html("td", "", button))),
    );
    this.table.replaceChildren(this.table.caption, html("tr", "", html("td"), ...answers), ...rows);
    const label = mistakes.findIndex((row) => row.includes(worst));
    this.#choose(label, mistakes[label].indexOf(worst));
  }

  #choose(label, answer) {
    this.#cell = [label, answer];
    for (const button of $$("button", this.table)) {
      const isChosen = button === this.#buttons[label][answer];
      Object.assign(button, { ariaPressed: isChosen, tabIndex: isChosen ? 0 : -1 });
    }
    this.retry();
  }

  retry() {
    this.digits.cancel();
    if (this.#run) this.digits.refresh();
  }

  #showDigits(tiles) {
    const [label, answer] = this.#cell;
    const all = this.#run.end.confusion[label][answer];
    const some = tiles.shape[0] < all ? `the first ${tiles.shape[0]} of ` : "";
    $("figcaption", this.figure).replaceChildren(
      html("h3", "", `${label} read as ${nameOf(answer)}`),
      html("span", "aside", some + count(all, "test digit")),
    );
    showDigits($(".tiles", this.figure), tiles);
  }
}
