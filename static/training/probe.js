// The visitor's own drawing, and what each run's network makes of it at a moment of its training.

import { Bars } from "../common/bars.js";
import { $ } from "../common/dom.js";
import { History } from "../common/history.js";
import { Latest } from "../common/latest.js";
import { paintInput } from "../common/paint.js";
import { Trouble } from "../common/trouble.js";
import { Pad } from "../pad/pad.js";
import { digitPicture } from "../pad/raster.js";
import { example } from "./examples.js";
import { guessOf } from "./service.js";

export class Probe {
  #pixels = null;
  /** For the picture as it is now, by run and frame. */
  #guesses = new Map();
  #asked = { runs: [] };
  #examples = 0;

  /** `onGuesses()`: `lastGuess` has something new to say. */
  constructor(onGuesses) {
    this.region = $("#guess");
    this.slider = $("#shift");
    this.bars = new Bars($(".bars", this.region));
    this.trouble = new Trouble(this.region, () => this.#refresh());
    this.pad = new Pad($("#train-pad"), new History(), { onChange: () => this.#pictureChanged() });
    this.slider.addEventListener("input", () => this.#pictureChanged());
    $("#probe .clear").addEventListener("click", () => this.pad.clear());
    $("#probe .example").addEventListener("click", () => this.pad.load(example(this.#examples++)));
    this.answers = new Latest({
      ask: (signal) => this.#guess(this.#asked.chosen, this.#asked.frame, signal),
      show: (guess) => {
        this.#show(guess);
        onGuesses();
      },
      fail: (error) => {
        this.#show(null);
        this.trouble.show(error);
      },
      region: this.region,
    });
    this.others = new Latest({
      ask: (signal) => {
        const { runs, frame } = this.#asked;
        const rest = runs.filter((run) => run.frames.at(-1) !== frame);
        return Promise.allSettled(rest.map((run) => this.#guess(run, run.frames.at(-1), signal)));
      },
      show: onGuesses,
    });
    this.#pictureChanged();
  }

  /** Show the answer of `chosen` at `frame`, and fetch that of each of `runs` at its last. */
  ask(runs, chosen, frame) {
    const lasts = runs.map((run) => keyOf(run, run.frames.at(-1))).join();
    const isSame = frame === this.#asked.frame && lasts === this.#asked.lasts;
    if (chosen !== this.#asked.chosen) {
      this.answers.cancel();
      this.#show(null);
    }
    this.#asked = { runs, lasts, chosen, frame };
    if (!isSame) this.#refresh();
  }

  lastGuess(run) {
    return this.#guesses.get(keyOf(run, run.frames.at(-1)));
  }

  /** Move the picture this many pixels to the right. An empty pad gets a 6, which dense networks then miss. */
  shift(pixels) {
    this.slider.value = pixels;
    if (pixels && this.pad.isEmpty) this.pad.load(example(-1));
    else this.#pictureChanged();
  }

  #pictureChanged() {
    const shift = this.slider.valueAsNumber;
    const words = shift ? `${Math.abs(shift)} px ${shift < 0 ? "left" : "right"}` : "centred";
    this.slider.ariaValueText = this.slider.nextElementSibling.textContent = words;
    const centred = this.pad.isEmpty ? null : digitPicture(this.pad.content.strokes);
    const rows = centred?.map((row) => row.map((_, x) => row[x - shift] ?? 0));
    paintInput(
      $("canvas", this.region),
      rows?.map((row) => row.map((ink) => ink / 255)),
    );
    this.#pixels = rows?.flat();
    this.#guesses = new Map();
    this.#refresh();
  }

  #refresh() {
    this.answers.refresh();
    if (!this.pad.isPenDown) this.others.refresh();
  }

  async #guess(run, frame, signal) {
    if (!frame || !this.#pixels) return null;
    const [guesses, key] = [this.#guesses, keyOf(run, frame)];
    if (!guesses.has(key)) guesses.set(key, await guessOf(run.id, frame.frame, this.#pixels, signal));
    return guesses.get(key);
  }

  #show(guess) {
    this.trouble.hide();
    this.region.dataset.status = guess?.probabilities ? "guess" : "blank";
    $("#guessed-digit").textContent = guess?.digit ?? "";
    this.bars.show(guess?.probabilities);
  }
}

const keyOf = (run, frame) => `${run.id}/${frame?.frame}`;
