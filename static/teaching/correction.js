// Under an answer: the visitor says what the picture really was.

import { ServerError } from "../common/api.js";
import { $, $$, announce } from "../common/dom.js";
import { named } from "../common/words.js";
import { handOf } from "./hands.js";

const MOST_EXAMPLES = 2000; // the server's limit

export class Correction {
  #pixels = null;

  constructor(examples, fail) {
    Object.assign(this, { examples, fail });
    this.opener = $("#correct");
    this.choices = $("#choices");
    this.opener.addEventListener("click", () => this.#setOpen(this.choices.hidden));
    for (const button of $$("button", this.choices)) {
      button.addEventListener("click", () => this.#teach(button.value ? Number(button.value) : null));
    }
    this.choices.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault(); // or it would clear the pad
      this.#setOpen(false);
    });
  }

  /** `input` is the 28x28 picture that was answered, or null if there is nothing to correct. */
  offer(input) {
    const pixels = input?.flat().map((ink) => Math.round(255 * ink)) ?? null;
    if (`${pixels}` !== `${this.#pixels}`) this.#setOpen(false);
    this.#pixels = pixels;
    this.opener.hidden = !pixels;
  }

  #setOpen(isOpen) {
    if (!isOpen && this.choices.contains(document.activeElement)) this.opener.focus({ preventScroll: true });
    this.choices.hidden = !isOpen;
    this.opener.ariaExpanded = isOpen;
    if (!isOpen) return;
    this.choices.focus({ preventScroll: true });
    this.choices.scrollIntoView({ block: "nearest" });
  }

  async #teach(digit) {
    const pixels = this.#pixels;
    this.#setOpen(false);
    this.choices.ariaBusy = "true";
    try {
      if (this.examples.all.length >= MOST_EXAMPLES) {
        throw new ServerError("It can learn no more examples. Remove some first.", true);
      }
      await handOf([{ digit, pixels }], null); // one that the server refuses would spoil all the others
      this.examples.add(digit, pixels);
      $(".verdict").scrollIntoView({ block: "nearest" }); // on a phone the choices pushed it off the top
      announce(`Learnt as ${named(digit)}`);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.fail(new ServerError(`Nothing was learnt. ${error.message}`, true));
    } finally {
      this.choices.ariaBusy = "false";
    }
  }
}
