// A view's sheets: adding and changing them with undo, and reading them one at a time.

import { pictureOf, ServerError } from "../common/api.js";
import { History } from "../common/history.js";
import { Sheet } from "./sheet.js";

let arrivals = 0;
const newSource = () => `${Date.now()}-${String(arrivals++).padStart(6, "0")}`;

export class Stack {
  sheets = [];
  /** The sheet on show. */
  current = null;
  history = new History();
  #length = null;
  #isPenDown = false;
  #job = null;

  /** `read(sheet, signal)` fetches a reading. `onChange()` follows every change. */
  constructor(read, onChange) {
    Object.assign(this, { read, onChange });
  }

  get drawingSheet() {
    return this.sheets.find((sheet) => sheet.drawing) ?? null;
  }

  get hasChecks() {
    return this.sheets.some((sheet) => sheet.checks.length);
  }

  get isPending() {
    return this.sheets.some((sheet) => sheet.isPending);
  }

  get fields() {
    return this.sheets.flatMap((sheet) => sheet.currentFields);
  }

  /** Put back the sheets of an earlier visit. */
  restore(sheets) {
    const kept = this.drawingSheet ? sheets.filter((sheet) => !sheet.drawing) : sheets;
    this.#set([...kept, ...this.sheets], this.current ?? kept[0]);
  }

  add(files) {
    const added = files.map((file) => new Sheet(newSource(), { file }));
    const isWorthKeeping = (sheet) => sheet.checks.length || (sheet.file && !sheet.error?.lasting);
    this.#replace([...this.sheets.filter(isWorthKeeping), ...added], added[0]);
  }

  remove(sheet) {
    const others = this.sheets.filter((other) => other !== sheet);
    this.#replace(others, others[this.sheets.indexOf(sheet)] ?? others.at(-1));
  }

  clear() {
    if (this.sheets.length) this.#replace([], null);
  }

  show(sheet) {
    if (sheet !== this.current) this.#set(this.sheets, sheet);
  }

  /** Follow the pad, which keeps its own steps in the history. */
  draw(drawing, isPenDown) {
    this.#isPenDown = isPenDown;
    const sheet = this.drawingSheet ?? new Sheet(newSource(), {});
    const others = this.sheets.filter((other) => other !== sheet);
    if (!drawing.strokes.length) return this.#set(others, others[0]);
    sheet.change({ drawing });
    this.#set([sheet, ...others], sheet);
  }

  expect(length) {
    this.#length = length;
    this.#changed();
  }

  reframe(sheet, edit) {
    const before = sheet.edit;
    this.#step(
      sheet,
      () => sheet.change({ edit }),
      () => sheet.change({ edit: before }),
    );
  }

  check(field, text) {
    const { sheet } = field;
    const before = sheet.checks;
    this.#step(
      sheet,
      () => sheet.check(field, text),
      () => sheet.setChecks(before),
    );
  }

  retry() {
    for (const sheet of this.sheets) if (sheet.error && !sheet.error.lasting) sheet.change({});
    this.#changed();
  }

  #step(sheet, forward, back) {
    this.history.remember(() => {
      back();
      this.#set(this.sheets, sheet);
    });
    forward();
    this.#changed();
  }

  #replace(sheets, current) {
    const [before, shown] = [this.sheets, this.current];
    // Pages that were counted after this step, of a file from before it, must stay too.
    const isLatePage = (sheet) =>
      !before.includes(sheet) && before.some(({ source }) => source === sheet.source);
    this.history.remember(() => this.#set(inOrder([...before, ...this.sheets.filter(isLatePage)]), shown));
    this.#isPenDown = false;
    this.#set(sheets, current);
  }

  #set(sheets, current) {
    this.sheets = sheets;
    this.current = sheets.includes(current) ? current : (sheets[0] ?? null);
    this.#changed();
  }

  #changed() {
    for (const sheet of this.sheets)
      if (sheet.length !== this.#length) sheet.change({ length: this.#length });
    const job = this.#job;
    if (job && (job.version !== job.sheet.version || !this.sheets.includes(job.sheet))) {
      job.stop.abort();
      this.#job = null;
    }
    // Half a stroke would be read as if it were whole, so wait for the pen to lift.
    const isDue = (sheet) => sheet?.isPending && !(sheet.drawing && this.#isPenDown);
    const due = [this.current, ...this.sheets].find(isDue);
    if (due && !this.#job) this.#run(due);
    this.onChange();
  }

  async #run(sheet) {
    const stop = new AbortController();
    const { signal } = stop;
    this.#job = { sheet, version: sheet.version, stop };
    try {
      const needsPicture = sheet.file && !sheet.picture;
      const answer = await (needsPicture
        ? pictureOf(sheet.file, sheet.page, signal)
        : this.read(sheet, signal));
      if (signal.aborted) return;
      if (needsPicture) this.#unfold(sheet, answer);
      else sheet.accept(answer);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ServerError)) reportError(error);
      sheet.fail(
        error instanceof ServerError ? error : new ServerError("Something went wrong in this page."),
      );
    }
    this.#job = null;
    this.#changed();
  }

  /** A file's first picture tells how many more pages it has. */
  #unfold(sheet, { picture, pages, size }) {
    const { source, file, pages: known } = sheet;
    const more = Array.from(
      { length: pages - known },
      (_, at) => new Sheet(source, { file, pages, page: at + 2 }),
    );
    Object.assign(sheet, { picture, pages, size });
    this.sheets = inOrder([...this.sheets, ...more]);
  }
}

export const inOrder = (sheets) =>
  sheets.toSorted((a, b) => a.source.localeCompare(b.source) || a.page - b.page);
