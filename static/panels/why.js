// Why: the evidence for the answer, or for a chosen digit, beside that for its closest rival.

import { $, $$, html, press } from "../common/dom.js";
import { paintEvidence } from "../common/paint.js";
import { chances, percent } from "../common/words.js";
import { Panel } from "./panel.js";

export class Why extends Panel {
  /** The digit asked about; null follows the answer. */
  digit = null;

  constructor(onChoose) {
    super("#why");
    this.buttons = $$("#why-digits button");
    this.buttons.forEach((button, digit) => button.addEventListener("click", () => onChoose(digit)));
  }

  choose(digit) {
    this.digit = digit;
    press(this.buttons, digit);
  }

  show(answer) {
    const visible = this.isOpen && Boolean(answer?.runner_up);
    this.setShown($("#evidence"), visible);
    if (!visible) return;
    showMap($("#evidence-first"), answer, { digit: answer.evidence_digit, evidence: answer.evidence });
    showMap($("#evidence-second"), answer, answer.runner_up);
  }
}

function showMap(figure, answer, { digit, evidence }) {
  const { input, probabilities, status } = answer;
  const rank = probabilities.filter((share) => share > probabilities[digit]).length;
  const first = status === "not_a_digit" ? "the nearest digit" : "the answer";
  const role = [first, "the runner-up"][rank] ?? "your choice";
  const note = html("span", "aside", `${role} · ${percent(chances(answer)[digit])}`);
  paintEvidence($("canvas", figure), input, evidence);
  $("figcaption", figure).replaceChildren(html("b", "", digit), note);
}
