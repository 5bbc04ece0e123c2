// What has been taught: a picture of each example, to remove it or to download them all.

import { $, html, say } from "../common/dom.js";
import { paintInput } from "../common/paint.js";
import { count, named } from "../common/words.js";
import { SIDE } from "../pad/raster.js";
import { save } from "../saving/download.js";
import { greyPng } from "../saving/png.js";
import { zip } from "../saving/zip.js";

const FOLDER = "my-hand";

export class Gallery {
  #tiles = new Map();
  #removed = [];

  constructor(examples) {
    this.examples = examples;
    this.root = $("#taught");
    this.list = $("ul", this.root);
    this.putBack = $(".put-back", this.root);
    $(".download", this.root).addEventListener("click", () => this.#download());
    $(".forget", this.root).addEventListener("click", () => this.#remove(examples.all));
    this.putBack.addEventListener("click", () => examples.change({ put: this.#removed.splice(0) }));
    examples.addEventListener("change", () => this.#render());
    this.#render();
  }

  #remove(examples) {
    this.#removed = [...examples];
    this.examples.change({ remove: examples });
    this.putBack.focus({ preventScroll: true }); // the button that had the focus is gone
  }

  #render() {
    const { all, areSaved } = this.examples;
    this.#tiles = new Map(all.map((each) => [each, this.#tiles.get(each) ?? this.#tile(each)]));
    this.list.replaceChildren(...[...this.#tiles.values()].reverse());
    this.root.hidden = !all.length && !this.#removed.length;
    this.putBack.hidden = !this.#removed.length;
    this.putBack.textContent = `Put back ${this.#removed.length.toLocaleString("en")}`;
    for (const name of [".download", ".forget"]) $(name, this.root).hidden = !all.length;
    $(".warning", this.root).hidden = areSaved;
    say($(".tally", this.root), count(all.length, "example"));
  }

  #tile(example) {
    const picture = Object.assign(html("canvas", "screen"), { width: SIDE, height: SIDE });
    const row = (_, y) => example.pixels.slice(y * SIDE, (y + 1) * SIDE).map((ink) => ink / 255);
    paintInput(picture, Array.from({ length: SIDE }, row));
    const button = html("button", "", picture, html("span", "", example.digit ?? "none"));
    button.title = button.ariaLabel = `Remove this example of ${named(example.digit)}`;
    button.addEventListener("click", () => this.#remove([example]));
    return html("li", "", button);
  }

  /** Folders named after their labels, as `digitpad train --data` takes them. */
  async #download() {
    const file = async ({ digit, pixels }, at) => [
      `${FOLDER}/${digit ?? "none"}/${String(at + 1).padStart(4, "0")}.png`,
      await greyPng(pixels, SIDE),
    ];
    save(await zip(await Promise.all(this.examples.all.map(file))), `${FOLDER}.zip`);
  }
}
