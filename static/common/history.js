// Undo, as a list of functions that each take one step back.

const DEPTH = 200;

export class History {
  #steps = [];

  remember(stepBack) {
    this.#steps = [...this.#steps.slice(1 - DEPTH), stepBack];
  }

  undo() {
    this.#steps.pop()?.();
  }
}
