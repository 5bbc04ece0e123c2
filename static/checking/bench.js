// What the Number and Table views share: pages come in, doubtful fields are checked, results go out.

import { $, announce, say } from "../common/dom.js";
import { Trouble } from "../common/trouble.js";
import { Exits } from "../saving/exits.js";
import { Store } from "../saving/store.js";
import { Checker } from "./checker.js";
import { Pager } from "./pager.js";
import { Results } from "./results.js";
import { Stack } from "./stack.js";
import { summary } from "./summary.js";
import { Viewer } from "./viewer.js";

const KEPT = "Your pages and corrections stay in this browser until you clear them.";
const NOT_KEPT = "This browser can't keep your corrections. Download them before you leave.";

export class Bench {
  #isRestored = false;
  #announced = "";
  /** Where the user was last, so that Next doubtful goes on from there. */
  #last = null;

  /** `view` has a `name`, `read` (see Stack), a `format` (see Exits) and the words for `summary`. */
  constructor(root, view) {
    Object.assign(this, { root, view });
    const render = () => this.render();
    const choose = (field, typed) => this.choose(field, typed);
    this.stack = new Stack(view.read, render);
    this.store = new Store(view.name);
    this.pager = new Pager($(".pager", root), (sheet) => this.stack.show(sheet));
    this.viewer = new Viewer($(".viewer", root), this.stack, { onChoose: choose, onMode: render });
    this.results = new Results($(".results", root), choose);
    this.trouble = new Trouble(root, () => this.stack.retry());
    this.exits = new Exits(root, this.stack, view.format);
    this.checker = new Checker($(".checker", root), {
      onAccept: (text) => this.#accept(text),
      onStep: (step) => this.#step(step),
      onClose: () => this.#close(),
    });
    $(".next", root).addEventListener("click", () => this.#step(1));
    $(".undo", root).addEventListener("click", () => this.#undo());
    $(".clear", root).addEventListener("click", () => this.stack.clear());
    root.addEventListener("click", ({ target }) => target.closest(".checker") || this.finishTyping(), true);
  }

  /** Show the view, with the work of an earlier visit if there is any. */
  async start() {
    this.render();
    const sheets = await this.store.load().catch(() => []);
    this.#isRestored = true;
    this.restore(sheets);
  }

  restore(sheets) {
    this.stack.restore(sheets);
  }

  open(files) {
    this.finishTyping();
    this.stack.add(files);
  }

  choose(field, typed) {
    this.finishTyping();
    this.stack.show(field.sheet);
    this.#last = field;
    this.checker.open(field, typed);
    this.render();
    this.results.reveal(field);
  }

  summary() {
    return summary(this.stack, this.view);
  }

  render() {
    const { root, stack, checker } = this;
    const sheet = stack.current;
    if (checker.field && !sheet?.currentFields.includes(checker.field)) checker.close();
    if (checker.field) checker.describe();
    root.dataset.holds = !sheet ? "nothing" : sheet.drawing ? "drawing" : "file";
    this.pager.render(stack);
    this.viewer.render(sheet?.file ? sheet : null, checker.field);
    this.results.render(sheet, checker.field);
    this.exits.render();
    if (sheet?.error) this.trouble.show(sheet.error);
    else this.trouble.hide();
    this.#renderSummary();
    this.#guardKeys(stack.hasChecks || stack.sheets.some(({ file }) => file));
    if (this.#isRestored) this.#keep();
  }

  #renderSummary() {
    const { status, words, more = "" } = this.summary();
    const outcome = $(".outcome", this.root);
    outcome.dataset.status = status;
    outcome.ariaBusy = this.stack.isPending;
    say($(".words", outcome), words);
    say($(".more", outcome), more);
    const doubtful = this.#doubtful();
    const next = $(".next", outcome);
    const appears = next.hidden && doubtful.length > 0;
    next.hidden = !doubtful.length;
    next.classList.toggle("primary", doubtful[0]?.state === "unsure");
    // Once a file is read, Enter is all that it takes to start checking.
    const isIdle = document.activeElement.matches("body, .open, .take-photo");
    if (appears && isIdle && this.stack.current.file) next.focus({ preventScroll: true });
    const news =
      status === "pending" || !this.stack.current ? "" : `${this.spoken()} ${words} ${more}`.trim();
    if (news !== this.#announced && !this.root.hidden) announce(news);
    this.#announced = news;
  }

  /** What a screen reader hears before the summary. */
  spoken() {
    return "";
  }

  /** The keys that mend a text must not also throw work away. */
  #guardKeys(hasWork) {
    for (const button of [$(".undo", this.root), $(".clear", this.root)]) {
      button.dataset.keys ??= button.getAttribute("aria-keyshortcuts");
      const { keys } = button.dataset;
      button.setAttribute(
        "aria-keyshortcuts",
        hasWork ? keys.replace(/ (Backspace|Delete|Escape)/g, "") : keys,
      );
    }
  }

  /** Nothing is stored until there is a correction to lose. */
  async #keep() {
    const { hasChecks, sheets } = this.stack;
    const isKept = await this.store.save(hasChecks ? sheets : []).then(
      () => true,
      () => false,
    );
    say($(".kept", this.root), !this.stack.hasChecks ? "" : isKept ? KEPT : NOT_KEPT);
  }

  /** Headings and names come only after the numbers, since they may need no typing. */
  #doubtful() {
    const { fields } = this.stack;
    const unsure = fields.filter((field) => field.state === "unsure");
    return unsure.length ? unsure : fields.filter((field) => field.state === "words");
  }

  #step(step) {
    this.finishTyping();
    const { fields, current } = this.stack;
    const doubtful = new Set(this.#doubtful());
    const at = this.#last?.sheet === current ? fields.indexOf(this.#last) : -1;
    const from = at < 0 ? Math.max(fields.indexOf(current.fields[0]), 0) : at + (step > 0);
    const round = [...fields.slice(from), ...fields.slice(0, from)];
    // Going back also stops at what was checked, so that a slip can be mended.
    const field =
      step > 0
        ? round.find((one) => doubtful.has(one))
        : round.findLast((one) => doubtful.has(one) || one.state === "checked");
    if (field) this.choose(field);
    else this.#close();
  }

  #accept(text) {
    const { field } = this.checker;
    const { state } = field;
    this.#check(text);
    // Whoever mends a field that was in no doubt is not on the round, and stays where they are.
    const round = { unsure: "unsure", checked: "unsure", words: "words" }[state];
    if (round && this.#doubtful()[0]?.state === round) this.#step(1);
    else this.#close();
  }

  #check(text) {
    this.checker.input.value = text;
    this.stack.check(this.checker.field, text);
  }

  /** Leaving the card by any way but Esc or Close keeps what was typed, as in a spreadsheet. */
  finishTyping() {
    if (this.checker.isDirty) this.#check(this.checker.text);
  }

  #undo() {
    this.checker.close();
    this.stack.history.undo();
    this.render();
  }

  #close() {
    const { field } = this.checker;
    this.checker.close();
    this.render();
    this.results.focus(field);
  }
}
