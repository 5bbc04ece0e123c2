// The Number view: from the wide pad, or from pictures, to lines of text.

import { Bench } from "../checking/bench.js";
import { drawBoxes, outlineOf } from "../checking/boxes.js";
import { gap } from "../checking/geometry.js";
import { readLines } from "../checking/readers.js";
import { $ } from "../common/dom.js";
import { count } from "../common/words.js";
import { EMPTY, Pad } from "../pad/pad.js";
import { LINES } from "../saving/formats.js";

const BASELINE = 0.8; // of a number's height: a tap lower than this is a decimal point
const MOST_SPOKEN = 60; // characters; a longer text is better read field by field

export class NumberView extends Bench {
  constructor(root) {
    super(root, {
      name: "number",
      read: readLines,
      format: LINES,
      invitation: "A postcode, a score, a meter reading…",
      nothing: "No writing was found.",
      field: "number",
      found: ({ digitCount }) => (digitCount ? count(digitCount, "digit") : "No digits"),
    });
    this.length = $("#length");
    this.pad = new Pad($("#number-pad"), this.stack.history, {
      onChange: (replaced) => this.#padChanged(replaced),
      tapAt: (point) => this.#tapAt(point),
    });
    this.length.addEventListener("input", () => this.#lengthChanged());
    this.pad.element.addEventListener("pointerdown", () => this.finishTyping(), true);
    this.start();
  }

  /** Take over what another view holds: strokes, or a file. */
  load(content) {
    if (content.file) this.open([content.file]);
    else this.pad.load(content);
  }

  restore(sheets) {
    if (sheets.length) this.length.value = sheets[0].length ?? "";
    this.#lengthChanged();
    super.restore(sheets);
  }

  summary() {
    const { validity, min, max } = this.length;
    const standing = super.summary();
    if (validity.valid) return standing;
    return {
      ...standing,
      status: "unsure",
      words: `Digits expected must be a whole number from ${min} to ${max}.`,
    };
  }

  spoken() {
    const text = this.stack.current.fields.map(({ value }) => value).join(" ");
    return text.length > MOST_SPOKEN ? "" : [...text].join(" ");
  }

  render() {
    super.render();
    const { drawingSheet: sheet, current } = this.stack;
    this.pad.element.hidden = Boolean(current?.file);
    this.pad.show(sheet?.drawing ?? EMPTY);
    drawBoxes($(".boxes", this.pad.element), sheet?.currentFields ?? [], this.checker.field);
  }

  #padChanged(replaced) {
    const { content, isPenDown } = this.pad;
    const isSameStroke = !replaced && isPenDown && content === this.stack.drawingSheet?.drawing;
    if (!isSameStroke) this.stack.draw(content, isPenDown);
  }

  #lengthChanged() {
    const { validity, valueAsNumber } = this.length;
    this.finishTyping();
    this.length.ariaInvalid = !validity.valid;
    this.stack.expect((validity.valid && valueAsNumber) || null);
  }

  #tapAt(point) {
    const isHit = (field) =>
      gap(point, outlineOf(field)) === 0 && point[1] < field.box[1] + BASELINE * field.box[3];
    const field = this.stack.drawingSheet?.currentFields.find(isHit);
    return field ? () => this.choose(field) : null;
  }
}
