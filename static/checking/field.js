// One number of a reading, or one cell of a table, with what the user said about it.

export const UNREAD = "?";

export class Field {
  /** The text that the user confirmed or typed. */
  checked = null;
  /** A correction made here before the page was read again, and read differently. */
  earlier = null;

  /** `table`, `row` and `column` count from 0. Only a cell has a `table`, and `corners`. */
  constructor(
    { text, status, box, corners, alternatives, span = [1, 1], isAmongNumbers },
    sheet,
    table,
    row,
    column,
  ) {
    Object.assign(this, { text, status, box, corners, alternatives, span, isAmongNumbers });
    Object.assign(this, { sheet, table, row, column });
  }

  get value() {
    return this.checked ?? this.text;
  }

  get isCell() {
    return this.table !== null;
  }

  /** Part of a merged cell, whose content stands in its first position. */
  get isCovered() {
    return this.span[0] === 0;
  }

  /** A cell that is better shown as its picture than as a question mark. */
  get isWords() {
    return this.isCell && this.value === UNREAD;
  }

  /** "checked", "ok", "blank", "words" or "unsure". */
  get state() {
    if (this.checked !== null) return "checked";
    if (this.earlier !== null) return "unsure";
    if (this.status === "not_a_digit") return this.isCell && !this.isAmongNumbers ? "words" : "unsure";
    return this.status;
  }

  /** The status that the API would give the value. */
  get finalStatus() {
    if (this.checked === null) return this.earlier === null ? this.status : "unsure";
    if (this.checked === "") return "blank";
    if (this.checked === UNREAD) return "not_a_digit";
    return this.checked.includes(UNREAD) && this.checked === this.text ? "unsure" : "ok";
  }

  /** Other texts that it may be, the likeliest first. */
  get choices() {
    const texts = [this.earlier, this.text, ...this.alternatives.map(({ text }) => text)];
    return [...new Set(texts)].filter((text) => text !== null && text !== this.value);
  }

  get position() {
    if (!this.isCell) return `Line ${this.row + 1}, number ${this.column + 1}`;
    const cell = `${this.row + 1}, column ${this.column + 1}`;
    return this.sheet.tables.length > 1 ? `Table ${this.table + 1}, row ${cell}` : `Row ${cell}`;
  }

  /** Why it looks as it does, in a few words. */
  get remark() {
    if (this.checked !== null) return this.checked === this.text ? "checked" : "corrected";
    if (this.earlier !== null) return "read differently since you checked it";
    if (this.status === "not_a_digit") return "not read as a number";
    return { ok: "read with confidence", blank: "empty", unsure: "doubtful" }[this.status];
  }
}
