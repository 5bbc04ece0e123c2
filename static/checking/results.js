// A sheet's fields as buttons: lines of text for numbers, a grid for each table.
// They are one stop for Tab. Arrow keys move among them, and typing starts a correction.

import { heading, html } from "../common/dom.js";
import { ARROWS } from "../common/keys.js";
import { sentence } from "../common/words.js";
import { canvasOf, cut } from "./pictures.js";

const WORDS_PICTURE = [320, 80]; // pixels at most

export class Results {
  #tables = null;
  #buttons = new Map();
  #pictures = new Map();
  #stop = null;

  /** `onChoose(field, typed)`: `typed` is the text to start from, if a key was pressed. */
  constructor(root, onChoose) {
    Object.assign(this, { root, onChoose });
  }

  render(sheet, chosen) {
    const tables = sheet?.tables ?? null;
    if (tables !== this.#tables) this.#build(sheet);
    this.#tables = tables;
    this.root.inert = !sheet?.isRead;
    this.#stop = [chosen, this.#stop, sheet?.fields[0]].find((field) => this.#buttons.has(field));
    for (const [field, button] of this.#buttons) {
      const picture = field.isWords && this.#pictures.get(field);
      const content = picture || field.value;
      if (
        picture ? button.firstChild !== picture : button.textContent !== content || button.firstElementChild
      ) {
        button.replaceChildren(content);
      }
      button.className = field.state;
      button.ariaLabel = [field.isWords ? "words" : field.value, field.remark].filter(Boolean).join(", ");
      button.ariaCurrent = field === chosen ? "true" : null;
      button.tabIndex = field === this.#stop ? 0 : -1;
    }
    if (sheet?.fields.some((field) => field.isWords && !this.#pictures.has(field))) this.#picture(sheet);
  }

  reveal(field) {
    this.#buttons.get(field)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  focus(field) {
    this.#buttons.get(field)?.focus();
  }

  #build(sheet) {
    [this.#buttons, this.#pictures] = [new Map(), new Map()];
    const blocks = (sheet?.tables ?? []).flatMap((table, at) =>
      table.rows[0]?.[0].isCell ? this.#grid(table, at, sheet.tables.length) : this.#lines(table),
    );
    this.root.replaceChildren(...blocks);
  }

  #lines({ rows }) {
    const joined = (items, between) => items.flatMap((item, at) => (at ? [between, item] : [item]));
    const line = (row) =>
      joined(
        row.map((field) => this.#button(field, rows)),
        " ",
      );
    const lines = html("div", "lines", ...joined(rows.map(line), "\n").flat());
    const longest = Math.max(...rows.map((row) => row.map(({ text }) => text).join(" ").length));
    lines.style.setProperty("--characters", longest);
    lines.style.setProperty("--lines", rows.length);
    return [lines];
  }

  #grid({ rows, doubt }, at, count) {
    const cell = (field) =>
      Object.assign(html("td", "", this.#button(field, rows)), {
        rowSpan: field.span[0],
        colSpan: field.span[1],
      });
    const line = (row, number) =>
      html("tr", "", heading("row", number + 1), ...row.filter((field) => !field.isCovered).map(cell));
    const head = html("tr", "", html("td"), ...rows[0].map((_, column) => heading("col", column + 1)));
    const table = html("table", "grid", html("thead", "", head), html("tbody", "", ...rows.map(line)));
    table.style.setProperty("--columns", rows[0].length);
    table.ariaLabel = `Table ${at + 1}`;
    return [
      count > 1 ? html("h2", "", table.ariaLabel) : "",
      doubt
        ? html("p", "notice warning", `${sentence(doubt)} Compare the rows and columns with the picture.`)
        : "",
      html("div", "scroller", table),
    ];
  }

  #button(field, rows) {
    const button = Object.assign(html("button"), { type: "button" });
    button.addEventListener("click", () => this.onChoose(field));
    button.addEventListener("keydown", (event) => this.#key(event, field, rows));
    this.#buttons.set(field, button);
    return button;
  }

  #key(event, field, rows) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) this.#moveTo(neighbour(field, rows, ARROWS[key]));
    else if (key === "Backspace" || key === "Delete") this.onChoose(field, "");
    else if (key.length === 1 && key !== " ") this.onChoose(field, key);
    else if (key !== "Escape") return;
    event.preventDefault(); // here the keys belong to the field, not to Undo and Clear
  }

  #moveTo(field) {
    if (!field) return;
    this.#buttons.get(this.#stop).tabIndex = -1;
    this.#stop = field;
    this.#buttons.get(field).tabIndex = 0;
    this.focus(field);
  }

  async #picture(sheet) {
    const [pictures, buttons, { fields }] = [this.#pictures, this.#buttons, sheet];
    const canvas = await canvasOf(sheet);
    for (const field of fields.filter((one) => one.isWords && !pictures.has(one))) {
      pictures.set(field, cut(canvas, field, 0, WORDS_PICTURE).piece);
      buttons.get(field).replaceChildren(pictures.get(field));
    }
  }
}

/** The next field in a direction. A position that a merged cell covers stands for that cell. */
function neighbour({ row, column, span }, rows, [across, down]) {
  const y = row + (down > 0 ? span[0] : down);
  const x = Math.min(column + (across > 0 ? span[1] : across), down ? (rows[y]?.length ?? 0) - 1 : Infinity);
  const covers = (field) =>
    field.row <= y && y < field.row + field.span[0] && field.column <= x && x < field.column + field.span[1];
  return rows.flat().find(covers);
}
