// The server's models, fetched when a panel first needs them, and the one the visitor chose.

import { get } from "../common/api.js";
import { $$ } from "../common/dom.js";

export class Models extends EventTarget {
  cards = [];
  /** Null stands for the server's default. */
  chosen = null;
  /** Why the last `load` failed, if it did. */
  error = null;
  #loading = null;
  #default = null;

  constructor({ onChoose, fail }) {
    super();
    Object.assign(this, { onChoose, fail });
    this.menus = $$(".model-choice");
    for (const menu of this.menus) {
      menu.addEventListener("change", () => {
        this.chosen = menu.value === this.#default ? null : menu.value;
        for (const other of this.menus) other.value = menu.value;
        onChoose();
      });
    }
    // The Train view adds and deletes models, and may ask for one to be chosen.
    addEventListener("modelschange", async ({ detail }) => {
      this.chosen = detail.choose ?? this.chosen;
      await this.reload();
      onChoose();
    });
  }

  /** Fires "load" once the cards are here. After a failure, the next call tries again. */
  load() {
    this.#loading ??= get("models").then(
      (listing) => this.#fill(listing),
      (error) => {
        this.#loading = null;
        this.error = error;
        this.fail(error);
      },
    );
    return this.#loading;
  }

  /** A restarted server may have other models. `name` answered in place of the chosen one. */
  noteAnswerFrom(name) {
    if (this.#default !== null && name !== (this.chosen ?? this.#default)) this.reload();
  }

  reload() {
    this.#loading = null;
    return this.load();
  }

  #fill(listing) {
    this.error = null;
    this.cards = listing.models.filter(({ task }) => task === "digit");
    this.#default = listing.default;
    const isGone = this.chosen !== null && !this.cards.some(({ name }) => name === this.chosen);
    if (isGone) this.chosen = null;
    for (const menu of this.menus) {
      menu.replaceChildren(...this.cards.map(({ name }) => new Option(name, name)));
      menu.value = this.chosen ?? listing.default;
    }
    this.dispatchEvent(new Event("load"));
    if (isGone) this.onChoose();
  }
}
