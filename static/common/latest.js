// One request at a time, with only the newest question waiting behind it.
// Answers therefore arrive in order, and a slow server is never buried.

import { ServerError } from "./api.js";

const LATE_MS = 250; // longer than this, and the answer on show is visibly behind the pen

export class Latest {
  #waiting = false;
  #running = null;
  #timer;

  /**
   * `ask(signal)` fetches, `show(answer)` displays, and `region` is aria-busy in between.
   * While what it shows is out of date, the region has the class "late", and `onLate()` says so.
   */
  constructor({ ask, show, fail, region, onLate }) {
    Object.assign(this, { ask, show, fail, region, onLate });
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
    let wasSlow = false;
    this.#timer = setTimeout(() => this.#setLate((wasSlow = true)), LATE_MS);
    try {
      const answer = await this.ask(signal);
      if (!signal.aborted) this.show(answer);
    } catch (error) {
      if (!(error instanceof ServerError)) reportError(error);
      else if (!signal.aborted) this.fail(error);
    }
    if (signal.aborted) return;
    if (!this.#waiting) return this.#rest();
    clearTimeout(this.#timer);
    this.#setLate(wasSlow);
    this.#run();
  }

  #setLate(isLate) {
    this.region?.classList.toggle("late", isLate);
    if (isLate) this.onLate?.();
  }

  #rest() {
    clearTimeout(this.#timer);
    this.#setLate(false);
    this.#running = null;
    this.#waiting = false;
    this.region?.setAttribute("aria-busy", false);
  }
}
