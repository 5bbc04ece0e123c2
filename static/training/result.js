// What can be done with a finished run: use its model, download it, delete it, see its mistakes.

import { ServerError } from "../common/api.js";
import { $ } from "../common/dom.js";
import { Trouble } from "../common/trouble.js";
import { Confusion } from "./confusion.js";
import { deleteModel, modelPath } from "./service.js";

/** Have the Model menu fetch its models again, and perhaps choose one. */
export const tellModelMenu = (choose) =>
  dispatchEvent(new CustomEvent("modelschange", { detail: { choose } }));

export class Result {
  #run = null;
  #isSure = false;

  constructor(onDeleted) {
    this.onDeleted = onDeleted;
    this.root = $("#result");
    this.deleter = $(".delete", this.root);
    this.trouble = new Trouble($("#result-trouble"), () => {
      this.trouble.hide();
      this.confusion.retry();
    });
    this.confusion = new Confusion((error) => this.trouble.show(error));
    $(".use", this.root).addEventListener("click", () => {
      tellModelMenu(this.#run.model);
      location.hash = "digit";
      scrollTo(0, 0);
    });
    this.deleter.addEventListener("click", ({ detail: clicks }) => {
      if (!this.#isSure) this.#askIfSure(true);
      else if (clicks < 2) this.#delete(this.#run); // a double click is no answer
    });
    this.deleter.addEventListener("blur", () => this.#askIfSure(false));
  }

  show(run) {
    if (run !== this.#run) {
      this.#askIfSure(false);
      this.trouble.hide();
    }
    this.#run = run;
    this.root.hidden = !run?.model && run?.state !== "finished";
    $("#keeping").hidden = !run?.model;
    if (run?.model) $("a", this.root).href = `${modelPath(run.model)}/weights`;
    this.confusion.show(run);
  }

  #askIfSure(isAsking) {
    this.#isSure = isAsking;
    this.deleter.classList.toggle("asking", isAsking);
    $("span", this.deleter).textContent = isAsking ? "Delete for good?" : "Delete";
  }

  async #delete(run) {
    this.#askIfSure(false);
    try {
      await deleteModel(run.model);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      if (error.status !== 404) return this.trouble.show({ message: error.message, lasting: true });
    }
    this.onDeleted(run);
  }
}
