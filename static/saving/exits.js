// The buttons by which work leaves the page: Copy and the downloads, and what they say afterwards.

import { ServerError } from "../common/api.js";
import { $, say } from "../common/dom.js";
import { count } from "../common/words.js";
import { copy } from "./clipboard.js";
import { save } from "./download.js";
import { csvFile, examplesFile, stem, workbookFile } from "./formats.js";

const LINGER_MS = 1600;

export class Exits {
  #timer;

  /** `format` is LINES or TABLES. */
  constructor(root, stack, format) {
    Object.assign(this, { stack, format });
    this.note = $(".exit-note", root);
    const button = (selector, act) => {
      const element = $(selector, root);
      element.addEventListener("click", act);
      return element;
    };
    this.copy = button(".copy", () => this.#copy());
    this.excel = button(".excel", () => this.#download(this.excel, ".xlsx", workbookFile));
    this.csv = button(".csv", () => this.#download(this.csv, ".csv", (sheets) => this.#csv(sheets)));
    this.examples = button(".examples", () => this.#download(this.examples, "-checked.zip", examplesFile));
  }

  /** Nothing leaves while the reading is not for what is shown. */
  render() {
    const { current, fields, isPending } = this.stack;
    this.copy.disabled = !current?.currentFields.length;
    this.excel.disabled = this.csv.disabled = isPending || !fields.length;
    this.examples.disabled = isPending || !fields.some((field) => field.checked !== null);
    say($("span", this.copy), "Copy");
    say(this.note, "");
  }

  #copy() {
    const label = $("span", this.copy);
    say(label, copy(this.format.clipboard(this.stack.current)) ? "Copied" : "Couldn't copy");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => say(label, "Copy"), LINGER_MS);
  }

  #csv(sheets) {
    const { file, formula, fragile } = csvFile(sheets, this.format);
    const risks = [
      fragile && `A spreadsheet may change texts such as ${fragile} when it opens a CSV file.`,
      formula && `An apostrophe now stands before texts such as ${formula}, so that they are no formulas.`,
    ].filter(Boolean);
    if (risks.length) this.#add(`${risks.join(" ")} The Excel download keeps them as they are.`);
    return file;
  }

  async #download(button, ending, make) {
    if (button.ariaBusy === "true") return;
    const sheets = this.stack.sheets.filter((sheet) => sheet.isRead);
    const missing = this.stack.sheets.filter((sheet) => !sheet.currentFields.length).length;
    button.ariaBusy = "true";
    say(this.note, "");
    try {
      const isOneFile = new Set(sheets.map(({ source }) => source)).size === 1;
      save(await make(sheets), `${isOneFile ? stem(sheets[0].name) : "digitpad"}${ending}`);
      if (missing)
        this.#add(`The download has nothing from ${count(missing, "page")}, where nothing was read.`);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      say(this.note, `Nothing was downloaded. ${error.message}`);
    } finally {
      button.ariaBusy = "false";
    }
  }

  #add(remark) {
    say(this.note, `${this.note.textContent} ${remark}`.trim());
  }
}
