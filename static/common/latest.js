// One request at a time, with only the newest question waiting behind it.
// Answers therefore arrive in order, and a slow server is never buried.

import { ServerError } from "./api.js";

export class Latest {
  #waiting = false;
  #running = null;

  /** `ask(signal)` fetches, `show(answer)` displays, and `region` is aria-busy in between. */
  constructor({ ask, show, fail, region }) {
    Object.assign(this, { ask, show, fail, region });
  }

  /** Ask now, or as soon as the request in flight is answered. */
  refresh() {
    this.#waiting = true;
    if (!this.#running) this.#run();
  }

  /** Whatever has been asked so far will never be shown. */
  cancel() {
    this.#running?.abort();
    this.#rest();
  }

  async #run() {
    const { signal } = (this.#running = new AbortController());
    this.#waiting = false;
    this.region?.setAttribute("aria-busy", true);
    try {
      const answer = await this.ask(signal);
      if (!signal.aborted) this.show(answer);
    } catch (error) {
      if (!(error instanceof ServerError)) reportError(error);
      else if (!signal.aborted) this.fail(error);
    }
    if (signal.aborted) return;
    if (this.#waiting) this.#run();
    else this.#rest();
  }

  #rest() {
    this.#running = null;
    this.#waiting = false;
    this.region?.setAttribute("aria-busy", false);
  }
}
