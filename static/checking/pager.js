// One button for each page, with what is left to do on it, and the progress of the reading.

import { $, html } from "../common/dom.js";

export class Pager {
  #buttons = new Map();
  #current = null;

  constructor(root, onChoose) {
    Object.assign(this, { root, onChoose });
    this.list = $(".page-list", root);
    this.progress = $("progress", root);
  }

  render({ sheets, current, isPending }) {
    this.root.hidden = sheets.length < 2;
    const shown = [...this.#buttons.keys()];
    if (shown.length !== sheets.length || shown.some((sheet, at) => sheet !== sheets[at])) {
      this.#buttons = new Map(sheets.map((sheet) => [sheet, this.#button(sheet)]));
      this.list.replaceChildren(...this.#buttons.values());
    }
    for (const [sheet, button] of this.#buttons) {
      const [state, badge, words] = standing(sheet);
      button.className = state;
      button.firstChild.textContent = sheet.page > 1 ? `page ${sheet.page}` : sheet.name;
      button.lastChild.textContent = badge;
      button.ariaLabel = button.title = `${sheet.title}: ${words}`;
      button.ariaCurrent = sheet === current ? "true" : null;
    }
    if (current !== this.#current)
      this.#buttons.get(current)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#current = current;
    this.progress.hidden = !isPending;
    this.progress.max = sheets.length || 1;
    this.progress.value = sheets.filter((sheet) => !sheet.isPending).length;
  }

  #button(sheet) {
    const button = Object.assign(html("button", "", html("span"), " ", html("b")), { type: "button" });
    button.addEventListener("click", () => this.onChoose(sheet));
    return button;
  }
}

function standing(sheet) {
  const doubts = sheet.fields.filter((field) => field.state === "unsure").length;
  if (sheet.isPending) return ["pending", "…", "not read yet"];
  if (sheet.error) return ["failed", "!", "could not be read"];
  if (!sheet.fields.length) return ["blank", "–", "nothing found"];
  if (doubts) return ["unsure", doubts, `${doubts} to check`];
  return sheet.hasWarning ? ["unsure", "!", "needs a look"] : ["done", "✓", "nothing to check"];
}
