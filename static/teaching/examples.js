// What the visitor has taught. Each example is a key of its own in the browser's storage,
// so two tabs lose nothing of each other's.

const PREFIX = "digitpad example ";

/** An example is `{ key, digit, pixels }`: null for no digit, and 784 numbers from 0 to 255. */
export class Examples extends EventTarget {
  /** Oldest first. Each change makes a new list, and fires "change". */
  all = [];
  #unsaved = new Map();

  constructor() {
    super();
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && this.#load());
    this.#load();
  }

  /** False if the browser refused to keep some, which then last only as long as the page. */
  get areSaved() {
    return this.#unsaved.size === 0;
  }

  /** A picture that was taught before keeps only its new digit. */
  add(digit, pixels) {
    const key = `${PREFIX}${Date.now()} ${Math.random().toString(36).slice(2)}`;
    const same = this.all.filter((old) => old.pixels.every((ink, at) => ink === pixels[at]));
    this.change({ remove: same, put: [{ key, digit, pixels }] });
  }

  change({ remove = [], put = [] }) {
    for (const { key } of remove) this.#unsaved.delete(key) || localStorage.removeItem(key);
    for (const { key, digit, pixels } of put) {
      const text = `${digit ?? "-"}${btoa(String.fromCharCode(...pixels))}`;
      try {
        localStorage.setItem(key, text);
      } catch {
        this.#unsaved.set(key, text);
      }
    }
    this.#load();
  }

  #load() {
    const known = new Map(this.all.map((example) => [example.key, example]));
    const entries = [...stored(), ...this.#unsaved].sort(([a], [b]) => (a < b ? -1 : 1));
    this.all = entries.map(([key, text]) => known.get(key) ?? parsed(key, text)).filter(Boolean);
    this.dispatchEvent(new Event("change"));
  }
}

function stored() {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  } catch {
    return []; // the browser's settings forbid storage
  }
}

function parsed(key, text) {
  if (!/^[0-9-][A-Za-z0-9+/]{1046}==$/.test(text)) return null;
  const pixels = Array.from(atob(text.slice(1)), (character) => character.charCodeAt(0));
  return { key, digit: text[0] === "-" ? null : Number(text[0]), pixels };
}
