// The server's models, fetched when a panel first needs them, and the one the visitor chose.

import { get } from "../common/api.js";
import { $$ } from "../common/dom.js";

export class Models extends EventTarget {
  cards = [];
  /** Null stands for the server's default. */
  chosen = null;
  #loading = null;
  #default = null;

  constructor({ onChoose, fail }) {
    super();
    this.fail = fail;
    this.menus = $$(".model-choice");
    for (const menu of this.menus) {
      menu.addEventListener("change", () => {
        this.chosen = menu.value === this.#default ? null : menu.value;
        for (const other of this.menus) other.value = menu.value;
        onChoose();
      });
    }
  }

  /** Fires "load" once the cards are here. After a failure, the next call tries again. */
  load() {
    this.#loading ??= get("models").then(
      (listing) => this.#fill(listing),
      (error) => {
        this.#loading = null;
        this.fail(error);
      },
    );
    return this.#loading;
  }

  #fill(listing) {
    this.cards = listing.models;
    this.#default = listing.default;
    for (const menu of this.menus) {
      menu.replaceChildren(...this.cards.map(({ name }) => new Option(name, name)));
      menu.value = listing.default;
    }
    this.dispatchEvent(new Event("load"));
  }
}
