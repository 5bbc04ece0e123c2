// One page of a file, or a drawing: what it is, how it was read, and what the user checked.

import { Field } from "./field.js";
import { overlap, shareOf, straightened, turned, WHOLE, within } from "./geometry.js";

// Overlaps between a field's box when it was checked and in a later reading.
const SAME_PLACE = 0.7;
const NEARBY = 0.3;

export class Sheet {
  file = null;
  page = 1;
  pages = 1;
  /** The page as the server sees it, before any turn or crop. */
  picture = null;
  /** The page's own width and height, which `picture` may fall short of. */
  size = null;
  /** The pad's content, for a drawing. */
  drawing = null;
  /** The user's `{turn, crop}`. The crop is a share of the unturned page. */
  edit = null;
  /** How many digits the user expects. */
  length = null;
  /** `{frame, rotation, tables: [{isGrid, doubt, rows}]}`, with boxes in the frame's units. */
  reading = null;
  /** Whether `reading` is for the sheet as it is now. */
  isRead = false;
  error = null;
  /** Each `{place, turn, read, text}`. They go by place, so that they outlast a new reading. */
  checks = [];
  tables = [];
  fields = [];
  /** Counts changes, so that an answer to an older question can be told apart. */
  version = 0;
  /** The field that each check fell to. */
  #owners = new Map();

  /** `source` is the same for all the pages of one file, and sorts in the order of arrival. */
  constructor(source, parts) {
    Object.assign(this, { source }, parts);
  }

  get name() {
    return this.file?.name ?? "drawing";
  }

  get title() {
    return this.pages > 1 ? `${this.name}, page ${this.page}` : this.name;
  }

  get isPending() {
    return !this.isRead && !this.error;
  }

  get turn() {
    return ((this.edit?.turn ?? 0) + (this.reading?.rotation ?? 0)) % 360;
  }

  get crop() {
    return this.edit?.crop ?? WHOLE;
  }

  /** The fields of a reading that can be trusted to be for what is shown. */
  get currentFields() {
    return this.isRead ? this.fields : [];
  }

  get digitCount() {
    return this.fields
      .map(({ value }) => value)
      .join("")
      .replace(/\D/g, "").length;
  }

  get hasWrongLength() {
    return this.isRead && this.fields.length > 0 && this.length !== null && this.length !== this.digitCount;
  }

  /** Whether there is a doubt about the whole, which no field carries. */
  get hasWarning() {
    return this.hasWrongLength || (this.isRead && this.tables.some(({ doubt }) => doubt));
  }

  /** Change what there is to read. The old reading stays, to be shown as out of date. */
  change(parts) {
    Object.assign(this, parts, { isRead: false, error: null, version: this.version + 1 });
    if ("edit" in parts) this.#hold(null); // its boxes are for another picture
  }

  accept(reading) {
    this.isRead = true;
    this.#hold(reading);
  }

  fail(error) {
    this.error = error;
    this.#hold(null);
  }

  check(field, text) {
    const made = { place: this.#placeOf(field), turn: this.turn, read: field.text, text };
    this.setChecks([...this.checks.filter((check) => this.#owners.get(check) !== field), made]);
  }

  /** Give each check to the one field that lies most nearly in its place. */
  setChecks(checks) {
    this.checks = checks;
    this.#owners = new Map();
    const places = this.fields.map((field) => this.#placeOf(field));
    for (const field of this.fields) field.checked = field.earlier = null;
    for (const check of checks.filter(({ turn }) => turn === this.turn)) {
      const overlaps = places.map((place) => overlap(check.place, place));
      const most = Math.max(...overlaps);
      if (most < NEARBY) continue;
      const field = this.fields[overlaps.indexOf(most)];
      this.#owners.set(check, field);
      // A cell holds the same writing however it is read. A number may have gained a digit.
      const isSame = field.isCell || field.text === check.read || field.text === check.text;
      if (most >= SAME_PLACE && isSame) field.checked = check.text;
      else field.earlier = check.text;
    }
  }

  /** A field's box in terms that no turn or crop changes. */
  #placeOf({ box, corners }) {
    if (this.drawing) return box;
    // The plain boxes of a tilted table's cells overlap their neighbours'.
    const own = corners ? straightened(corners).box : box;
    return within(this.crop, turned(shareOf(this.reading.frame, own), -this.turn));
  }

  #hold(reading) {
    this.reading = reading;
    this.tables = (reading?.tables ?? []).map(({ isGrid, doubt, rows }, at) => ({
      doubt,
      rows: rows.map((cells, row) =>
        cells.map((cell, column) => new Field(cell, this, isGrid ? at : null, row, column)),
      ),
    }));
    this.fields = this.tables.flatMap(({ rows }) => rows.flat()).filter((field) => !field.isCovered);
    this.setChecks(this.checks);
  }
}
