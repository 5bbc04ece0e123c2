// The Number view: from the wide pad to the text, with a box round each character.

import { post } from "../common/api.js";
import { Bars } from "../common/bars.js";
import { copyOnClick } from "../common/copy.js";
import { $, announce, html, press } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { Trouble } from "../common/trouble.js";
import { percent, readingVerdict, verdict } from "../common/words.js";
import { drawBoxes } from "../pad/boxes.js";
import { Pad } from "../pad/pad.js";
import { linePicture } from "../pad/raster.js";

const NOTHING = { status: "blank", text: "", digits: [], marks: [] };
const LONG_TEXT = 14; // characters, past which the type gets smaller

export class NumberView {
  constructor(root) {
    this.root = root;
    this.region = $("#number-answer");
    this.length = $("#length");
    this.pad = new Pad($("#number-pad"), $(".tools", root), {
      onChange: (replaced) => this.#padChanged(replaced),
      drawsOverImages: false, // a tap on a photo chooses a box
    });
    this.bars = new Bars($("#chosen-digit .bars"));
    this.trouble = new Trouble(root, () => this.#refresh());
    this.readings = new Latest({
      ask: (signal) => this.#ask(signal),
      show: (answer) => this.#show(answer),
      fail: (error) => {
        this.#display(NOTHING, "");
        this.trouble.show(error);
      },
      region: this.region,
    });
    this.length.addEventListener("input", () => this.#refresh());
    copyOnClick($("#copy"), $("#number-text"));
    this.#padChanged(true);
  }

  #padChanged(replaced) {
    if (replaced) {
      this.readings.cancel();
      this.trouble.hide();
      this.#display(NOTHING, this.pad.isEmpty ? "A postcode, a score, a meter reading…" : "Reading…");
      announce("");
    }
    // Half a stroke would be split as if it were whole, so wait for the pen to lift.
    if (!this.pad.isPenDown) this.#refresh();
  }

  #refresh() {
    if (!this.pad.isEmpty) this.readings.refresh();
  }

  async #ask(signal) {
    const { strokes, file } = this.pad.content;
    const length = (this.length.validity.valid && this.length.valueAsNumber) || null;
    const { rows, toPad } = file ? {} : linePicture(strokes);
    return { reading: await post("read", file ?? rows, { length }, signal), toPad, length };
  }

  #show({ reading, toPad, length }) {
    if (!toPad) this.pad.showFrame({ x: 0, y: 0, width: reading.width, height: reading.height });
    const words = readingVerdict(reading, length);
    this.trouble.hide();
    this.#display(reading, words, toPad);
    announce(`${[...reading.text].join(" ")} ${words}`);
  }

  #display({ status, text, digits, marks }, words, toPad = (box) => box) {
    const choose = (at) => {
      press(buttons, at);
      boxes.forEach((box, other) => box.classList.toggle("chosen", other === at));
      this.#showDigit(digits, at);
    };
    const buttons = digits.map((digit, at) => digitButton(digit, () => choose(at)));
    const onPad = (part) => ({ ...part, box: toPad(part.box) });
    const boxes = drawBoxes($(".boxes", this.root), digits.map(onPad), marks.map(onPad), choose);
    let next = 0;
    const characters = [...text].map((character) => (/\d/.test(character) ? buttons[next++] : character));

    this.region.dataset.status = status;
    $("#number-text").replaceChildren(...characters);
    $("#number-text").classList.toggle("long", text.length > LONG_TEXT);
    $("#number-words").textContent = words;
    $("#copy").hidden = !digits.length;
    const doubtful = digits.findIndex((digit) => digit.status !== "ok");
    choose(doubtful < 0 ? null : doubtful);
  }

  #showDigit(digits, at) {
    $("#chosen-digit").hidden = at === null;
    if (at === null) return;
    const digit = digits[at];
    $("#chosen-digit").dataset.status = digit.status;
    $("#chosen-digit p").textContent =
      `Digit ${at + 1} of ${digits.length}: ${verdict(digit)} · ${percent(digit.confidence)} sure`;
    this.bars.show(digit.probabilities);
  }
}

function digitButton(digit, onClick) {
  const button = html("button", digit.status, digit.digit);
  if (digit.status !== "ok") button.setAttribute("aria-label", verdict(digit));
  button.addEventListener("click", onClick);
  return button;
}
