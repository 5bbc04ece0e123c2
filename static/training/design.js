// The form. It sends only what the visitor changed, and the server says what the rest then is.

import { $, $$, html, say } from "../common/dom.js";
import { Latest } from "../common/latest.js";
import { count } from "../common/words.js";
import { LayerEditor } from "./layer-editor.js";
import { planOf } from "./service.js";
import { showShape } from "./shape.js";

export class Design {
  #recipe = "quick";
  #changes = {};
  #isNamed = false;
  #recipes = {};
  /** Why the server turned the last order away. It stands until the order changes. */
  #refusal = null;

  /** `freeName(stem)` gives a name that no model has. `onTrain(order)` starts a run. */
  constructor({ freeName, onTrain }) {
    this.freeName = freeName;
    this.form = $("#design");
    this.name = $("[name=name]", this.form);
    this.fields = $$("#settings [name]");
    this.notice = $("#design-trouble");
    this.layers = new LayerEditor((change) => this.#change(change));
    this.plans = new Latest({
      ask: (signal) => planOf(this.order, signal),
      show: (plan) => this.#show(plan),
      fail: (error) => {
        this.form.classList.add("unplanned");
        this.#complain(error.message);
      },
      region: this.form,
    });
    for (const field of this.fields) {
      field.addEventListener("input", () => this.#change({ [field.name]: valueOf(field) }));
      // A field left empty goes back to the recipe's value.
      field.addEventListener("blur", () => field.value || this.plans.refresh());
      // Typing picks from a menu, so it must not also press the page's shortcuts.
      field.addEventListener("keydown", (event) => field.options && event.stopPropagation());
    }
    this.name.addEventListener("input", () => {
      this.#isNamed = this.name.value.trim() !== "";
      this.#replan();
    });
    $("#recipes").addEventListener("change", ({ target }) => this.load({ recipe: target.value }));
    $("#reset").addEventListener("click", () => this.load({ recipe: this.#recipe }));
    $("button", this.notice).addEventListener("click", () => onTrain({ ...this.order, replace: true }));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      onTrain(this.order);
    });
    $("#changes").open = matchMedia("(min-width: 60rem)").matches;
  }

  get order() {
    const name = this.name.value.trim() || this.freeName(this.#recipe);
    return { name, recipe: this.#recipe, ...this.#changes };
  }

  /** Take the choices and bounds from the server's description of its options. */
  offer({ recipes, options }) {
    this.#recipes = recipes;
    for (const field of this.fields) {
      const { enum: choices, minimum, maximum, description } = options[field.name];
      field.closest("label").title = description;
      if (choices) field.replaceChildren(...choices.map((choice) => new Option(choice)));
      else Object.assign(field, { min: minimum ?? "", max: maximum ?? "" });
    }
    this.load({ recipe: this.#recipe });
  }

  load({ recipe, ...changes }) {
    this.#recipe = recipe;
    this.#changes = changes;
    this.form.elements.recipe.value = recipe;
    $("#recipe-about").textContent = `${this.#recipes[recipe]}.`;
    this.layers.forget();
    this.suggestName();
  }

  /** A name that the visitor typed stays, unless it is `spent`: a model has just taken it. */
  suggestName(spent) {
    if (spent === this.name.value.trim()) this.#isNamed = false;
    if (!this.#isNamed) this.name.value = this.freeName(this.#recipe);
    this.#replan();
  }

  /** Say why a run did not start, or with null that it did. */
  showRefusal(message, mayReplace = false) {
    this.#refusal = message && { message, mayReplace };
    this.#complain(null);
    if (message) this.notice.scrollIntoView({ block: "nearest" });
  }

  #complain(aboutPlan) {
    const message = this.#refusal?.message ?? aboutPlan;
    this.notice.hidden = !message;
    say($("[role=alert]", this.notice), message ?? "");
    $("button", this.notice).hidden = !this.#refusal?.mayReplace;
  }

  #change(change) {
    const entries = Object.entries({ ...this.#changes, ...change });
    this.#changes = Object.fromEntries(entries.filter(([, value]) => value !== null));
    this.#replan();
  }

  #replan() {
    this.#refusal = null;
    const changed = Object.keys(this.#changes).length;
    for (const field of this.fields) field.classList.toggle("changed", field.name in this.#changes);
    $("#changes summary span").textContent = changed ? count(changed, "change") : "Layers, rate, data…";
    $("#reset").disabled = !changed;
    this.plans.cancel(); // an older plan would undo what has been typed since
    this.plans.refresh();
  }

  #show({ command, settings, layers, past_limit }) {
    this.form.classList.remove("unplanned");
    this.#complain(past_limit && `Too much to train here: ${past_limit.replaceAll("`", "")}.`);
    showShape($("#shape"), layers);
    this.layers.show(settings);
    const phrases = command.split(/ (?=--)/).flatMap((phrase) => [" ", html("span", "", phrase)]);
    $("#command code").replaceChildren(...phrases.slice(1));
    for (const field of this.fields) {
      const value = settings[field.name];
      if (field.type === "checkbox") field.checked = value;
      else if (field.options || field !== document.activeElement) field.value = readable(value);
    }
  }
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.value === "") return null;
  return field.type === "number" ? field.valueAsNumber : field.value;
}

/** A rate that follows from the batch size has sixteen figures. */
const readable = (value) => (typeof value === "number" && value % 1 ? +value.toPrecision(4) : (value ?? ""));
