// The hidden layers as rows to edit, to and from the options `convolutions` and `hidden`.

import { $, html } from "../common/dom.js";

const NEW_LAYERS = {
  convolution: { filters: 16, size: 3, stride: 1, pool: false },
  dense: { neurons: 32 },
};

const convolutionsIn = (text) =>
  [...text.matchAll(/(\d+)@(\d+)(?:\/(\d+))?(,pool)?/g)].map(([, filters, size, stride = 1, pool]) => ({
    filters,
    size,
    stride,
    pool: Boolean(pool),
  }));

const asText = ({ filters, size, stride, pool }) => `${filters}@${size}/${stride}${pool ? ",pool" : ""}`;

export class LayerEditor {
  /** The rows of each kind, or null until the server has said what the recipe has. */
  #layers = null;

  constructor(onChange) {
    this.onChange = onChange;
    this.list = $("#layer-list");
    $("#add-layer").addEventListener("click", ({ target: { value: kind } }) => {
      if (!kind || !this.#layers) return;
      this.#layers[kind].push({ ...NEW_LAYERS[kind] });
      this.#render();
      this.#tell(kind);
      $(
        "input",
        [...this.list.children].findLast((row) => row.dataset.kind === kind),
      ).focus();
    });
  }

  /** The next plan's layers will replace these. Until then, the rows are the visitor's own. */
  forget() {
    this.#layers = null;
  }

  show({ convolutions, hidden }) {
    if (this.#layers) return;
    this.#layers = {
      convolution: convolutionsIn(convolutions),
      dense: hidden.map((neurons) => ({ neurons })),
    };
    this.#render();
  }

  #tell(kind) {
    const layers = this.#layers?.[kind];
    if (!layers) return;
    if (kind === "dense") this.onChange({ hidden: layers.map(({ neurons }) => Number(neurons)) });
    else this.onChange({ convolutions: layers.map(asText).join() || "none" });
  }

  #render() {
    const rows = Object.entries(this.#layers).flatMap(([kind, layers]) =>
      layers.map((_, at) => this.#row(kind, layers, at)),
    );
    this.list.replaceChildren(...rows);
  }

  #row(kind, layers, at) {
    const title = `${kind} layer ${at + 1}`;
    const fields = Object.entries(layers[at]).map(([name, value]) => {
      const isSwitch = typeof value === "boolean";
      const input = html("input");
      Object.assign(
        input,
        isSwitch ? { type: "checkbox", checked: value } : { type: "number", min: 1, value },
      );
      input.setAttribute("aria-label", `${name} of ${title}`);
      input.addEventListener("input", () => {
        if (!isSwitch && !input.value) return; // between one number and the next
        layers[at][name] = isSwitch ? input.checked : input.value;
        this.#tell(kind);
      });
      input.addEventListener("blur", () => isSwitch || (input.value = layers[at][name]));
      return html("label", "", name, input);
    });
    const remove = Object.assign(html("button", "", "×"), { type: "button", ariaLabel: `Remove ${title}` });
    remove.addEventListener("click", () => {
      layers.splice(at, 1);
      this.#render();
      this.#tell(kind);
      $(`#add-layer [value=${kind}]`).focus();
    });
    const row = html("li", "", html("b", "", kind === "dense" ? "dense" : "conv"), ...fields, remove);
    row.dataset.kind = kind;
    return row;
  }
}
