// The card on which one field is checked: its handwriting enlarged, its text, and the alternatives.

import { $, html, layOver, say } from "../common/dom.js";
import { UNREAD } from "./field.js";
import { canvasOf, cut } from "./pictures.js";

const CONTEXT = 0.2; // of a field's height, shown round it, since writing crosses lines
const MOST_PIXELS = [2400, 400];
const MOST_CHOICES = 3;

const hasTouchKeyboard = () => matchMedia("(pointer: coarse)").matches;

export class Checker {
  field = null;

  /** `onAccept(text)` confirms the field and moves on; `onStep(1 or -1)` only moves. */
  constructor(root, { onAccept, onStep, onClose }) {
    Object.assign(this, { root, onAccept });
    this.input = $("input", root);
    this.choices = $(".choices", root);
    const on = (selector, act) => $(selector, root).addEventListener("click", act);
    on(".accept", () => onAccept(this.text));
    on(".back", () => onStep(-1));
    on(".skip", () => onStep(1));
    on(".close", onClose);
    on(".keyboard", () => {
      this.#setKeyboard(this.input.inputMode === "text" ? "decimal" : "text");
      this.input.focus();
    });
    root.addEventListener("keydown", (event) => {
      const isTyping = event.target === this.input;
      if (event.isComposing || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") onClose();
      else if (event.key === "Enter" && event.shiftKey) onStep(-1);
      else if (event.key === "Enter" && !event.target.matches("button")) event.repeat || onAccept(this.text);
      else if (isTyping && event.key === "ArrowDown") this.#cycle(1);
      else if (isTyping && event.key === "ArrowUp") this.#cycle(-1);
      else return event.stopPropagation(); // no letter is a shortcut here
      event.preventDefault();
    });
  }

  get text() {
    return this.input.value.replace(/\s+/g, " ").trim();
  }

  /** Whether something was typed that has not been accepted yet. */
  get isDirty() {
    return this.field !== null && this.text !== this.field.value;
  }

  open(field, typed) {
    const wasTyping = document.activeElement === this.input;
    this.field = field;
    this.root.hidden = false;
    this.describe();
    this.input.value = typed ?? field.value;
    this.#setKeyboard(field.value === UNREAD ? "text" : "decimal");
    this.#enlarge(field);
    // On a phone the keyboard would cover the page, and a tap on an alternative may be enough.
    if (hasTouchKeyboard() && typed === undefined && !wasTyping)
      return this.root.focus({ preventScroll: true });
    this.input.focus({ preventScroll: true });
    if (typed === undefined) this.input.select();
  }

  describe() {
    const { field } = this;
    this.root.dataset.state = field.state;
    say($(".position", this.root), field.position);
    say($(".remark", this.root), field.remark);
    this.choices.replaceChildren(...this.#choices().map((text) => this.#choice(text)));
  }

  close() {
    this.field = null;
    this.root.hidden = true;
  }

  #choices() {
    const { choices, isCell, value } = this.field;
    const always = isCell ? [UNREAD, ""] : []; // a phone's keypad has no question mark
    return [...new Set([...choices.slice(0, MOST_CHOICES), ...always])].filter((text) => text !== value);
  }

  #choice(text) {
    const name = { "": "empty", [UNREAD]: "words" }[text];
    const button = Object.assign(html("button", name && "named", name ?? text), { type: "button" });
    button.addEventListener("click", () => this.onAccept(text));
    return button;
  }

  #cycle(step) {
    const texts = [this.field.value, ...this.#choices()];
    this.input.value = texts.at((texts.indexOf(this.text) + step) % texts.length);
    this.input.select();
  }

  #setKeyboard(mode) {
    this.input.inputMode = mode;
    $(".keyboard", this.root).textContent = mode === "text" ? "123" : "abc";
  }

  async #enlarge(field) {
    const figure = $(".enlarged", this.root);
    figure.replaceChildren();
    const canvas = await canvasOf(field.sheet);
    if (field !== this.field) return;
    const { piece, share } = cut(canvas, field, CONTEXT, MOST_PIXELS);
    const mark = html("span");
    layOver(mark, share);
    figure.style.setProperty("--ratio", piece.width / piece.height);
    figure.replaceChildren(piece, field.isCell ? mark : "");
    const loupe = figure.parentElement;
    const unseen = loupe.scrollWidth - loupe.clientWidth;
    loupe.scrollLeft = field.isCell ? unseen / 2 : 0;
    loupe.tabIndex = unseen > 0 ? 0 : -1;
    $(".wider", this.root).hidden = unseen <= 0;
  }
}
