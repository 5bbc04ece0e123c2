// <digit-pad>: a square pad that reads the digit drawn on it, for any page. See docs/element.md.
// It asks the server that this script came from.

import { post } from "./common/api.js";
import { $, html, svg } from "./common/dom.js";
import { History } from "./common/history.js";
import { Latest } from "./common/latest.js";
import { Pad } from "./pad/pad.js";
import { digitPicture } from "./pad/raster.js";

const GUIDE = "M32 24C42 8 70 10 67 29C66 39 56 45 46 47C62 45 73 53 71 68C68 89 38 92 28 77";
const BLANK = { status: "blank", digit: null, confidence: null, probabilities: null, finished: true };

// The rest of its look comes in two files. Until then it only holds its place.
const PLACE = new CSSStyleSheet();
PLACE.replaceSync(`
  :host { display: block; position: relative; width: 18rem; max-width: 100%; aspect-ratio: 1 }
  :host([hidden]), .face { display: none }
`);

export class DigitPad extends HTMLElement {
  static observedAttributes = ["model", "hand"];
  /** The newest answer. Null while there is none for what is on the pad. */
  answer = BLANK;
  #history = new History();
  #answers;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [PLACE];
    root.append(sheet("css/pad.css"), sheet("css/digit-pad.css"), face());
    $("button", root).addEventListener("click", () => this.clear());
    this.pad = new Pad($(".pad", root), this.#history, { onChange: (replaced) => this.#changed(replaced) });
    this.#answers = new Latest({
      ask: (signal) => this.#ask(signal),
      show: (answer) => this.#tell(answer),
      fail: (error) => this.#tell(null, error),
    });
  }

  /** A copy, in the form that the API takes. */
  get strokes() {
    return structuredClone(this.pad.content.strokes);
  }

  clear() {
    this.pad.clear();
  }

  undo() {
    this.#history.undo();
  }

  /** Ask again about what is on the pad. */
  refresh() {
    if (!this.pad.isEmpty) this.#answers.refresh();
  }

  /** For our own page, which asks for more and shows its own messages. The options are Latest's. */
  askWith({ ask, region, onLate }) {
    Object.assign(this.#answers, { ask, region, onLate });
  }

  attributeChangedCallback() {
    this.refresh();
  }

  async #ask(signal) {
    const { strokes, frame } = this.pad.content;
    const finished = !this.pad.isPenDown;
    const body = { pixels: digitPicture(strokes, frame).flat(), hand: this.getAttribute("hand") || null };
    return { ...(await post("predict", body, { model: this.getAttribute("model") }, signal)), finished };
  }

  #changed(replaced) {
    this.answer = null;
    if (replaced) this.#answers.cancel();
    this.#fire("ink", { replaced });
    if (this.pad.isEmpty) this.#tell(BLANK);
    this.refresh();
  }

  #tell(answer, error = null) {
    this.answer = answer;
    $(".message", this.shadowRoot).textContent = error?.message ?? "";
    this.#fire(error ? "trouble" : "answer", error ?? answer);
  }

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

const sheet = (path) =>
  Object.assign(html("link"), { rel: "stylesheet", href: new URL(path, import.meta.url) });

/** The markup that Pad and Preview expect, with a message and a button. */
function face() {
  const guide = svg("svg", { viewBox: "0 0 100 100" });
  guide.append(svg("path", { d: GUIDE }));
  const surface = svg("svg", { class: "surface" });
  surface.append(svg("g", { class: "ink" }));
  const hint = html("small", "", Object.assign(html("slot"), { name: "hint" }));
  const words = Object.assign(html("slot", "", "Draw a digit"), { name: "invitation" });
  const image = Object.assign(html("img"), { alt: "", draggable: false, hidden: true });
  const invitation = html("div", "invitation", guide, html("p", "", words, hint));
  const pad = html("div", "pad", invitation, image, html("p", "no-preview"), surface);
  Object.assign(pad, { role: "img", ariaLabel: "Drawing pad for one digit", part: "pad" });
  pad.dataset.holds = "nothing";
  const message = Object.assign(html("p", "message"), { role: "alert" });
  const clear = Object.assign(html("button", "", "Clear"), { type: "button", part: "clear" });
  return html("div", "face", pad, message, clear);
}

if (!customElements.get("digit-pad")) customElements.define("digit-pad", DigitPad);
