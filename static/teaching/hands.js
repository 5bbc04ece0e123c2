// The examples as the server wants them: a `hand` for each model, made when it is first needed.

import { post } from "../common/api.js";

export class Hands {
  #byModel = new Map();

  constructor(examples) {
    this.examples = examples;
    examples.addEventListener("change", () => this.#byModel.clear());
  }

  /** `post`, for a picture of 784 `pixels`, with what has been taught. */
  async post(path, pixels, options, signal) {
    const attempt = async () => post(path, { pixels, hand: await this.#hand(options.model) }, options, signal);
    try {
      return await attempt();
    } catch (error) {
      if (!error.message.includes("`hand`")) throw error;
      this.#byModel.delete(options.model); // the name now stands for other weights
      return attempt();
    }
  }

  #hand(model) {
    if (!this.examples.all.length) return undefined;
    if (!this.#byModel.has(model)) {
      const hand = handOf(this.examples.all, model);
      hand.catch(() => this.#byModel.delete(model));
      this.#byModel.set(model, hand);
    }
    return this.#byModel.get(model);
  }
}

export async function handOf(examples, model) {
  const body = { examples: examples.map(({ digit, pixels }) => ({ digit, pixels })) };
  return (await post("teach", body, { model })).hand;
}
