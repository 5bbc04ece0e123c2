// Every run and saved model, newest first: choose one to look at, or put it on the charts.

import { $, heading, html, say } from "../common/dom.js";
import { percent } from "../common/words.js";
import { score } from "./run.js";

export class RunList {
  /** Rows are kept and changed in place, so that the keyboard's focus stays where it is. */
  #rows = new Map();

  constructor({ onChoose, onChart, guessOf }) {
    Object.assign(this, { onChoose, onChart, guessOf, table: $("#runs") });
  }

  show(runs, chosen) {
    this.table.hidden = !runs.length;
    for (const [run, row] of this.#rows) {
      if (runs.includes(run)) continue;
      row.remove();
      this.#rows.delete(run);
    }
    for (const run of runs) this.#fill(this.#rows.get(run) ?? this.#add(run), run, run === chosen);
  }

  #add(run) {
    const box = Object.assign(html("input"), { type: "checkbox" });
    box.addEventListener("change", () => this.onChart(run, box.checked));
    const button = html("button", "", html("b"), html("span", "aside"));
    button.addEventListener("click", () => this.onChoose(run));
    const guess = html("td", "run-guess", html("b"), " ", html("span", "aside"));
    const row = html(
      "tr",
      "",
      html("td", "", html("label", "", box)),
      heading("row", button),
      html("td", "run-score"),
      guess,
    );
    row.style.setProperty("--run", run.colour);
    this.table.tBodies[0].prepend(row);
    this.#rows.set(run, row);
    return row;
  }

  #fill(row, run, isChosen) {
    const guess = this.guessOf(run);
    const hasGuess = Boolean(guess?.probabilities);
    const unscored = run.isLive ? "…" : run.state === "saved" ? "–" : run.state;
    Object.assign($("input", row), {
      checked: run.isCharted,
      disabled: !run.id,
      ariaLabel: `Chart ${run.title}`,
    });
    $("button", row).ariaPressed = isChosen;
    say($("th b", row), run.title);
    say($("th .aside", row), run.changes);
    say($(".run-score", row), run.accuracy === null ? unscored : score(run.accuracy));
    say($(".run-guess b", row), hasGuess ? `${guess.digit}` : "");
    say($(".run-guess .aside", row), hasGuess ? percent(guess.probabilities[guess.digit]) : "");
  }
}
