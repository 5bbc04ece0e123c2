// Keeps a view's sheets in the browser's own database, so that corrections survive a reload.
// Each part is a record of its own: a correction rewrites no picture, and two tabs lose nothing
// of each other's.

import { Sheet } from "../checking/sheet.js";
import { inOrder } from "../checking/stack.js";

const RECORDS = "records";

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

export class Store {
  #written = new Map();
  #database = null;

  constructor(view) {
    this.name = `digitpad ${view}`;
  }

  async load() {
    const records = (await this.#open()).transaction(RECORDS).objectStore(RECORDS);
    const [keys, values] = await Promise.all([records.getAllKeys(), records.getAll()].map(outcome));
    this.#written = new Map(keys.map((key, at) => [key, values[at]]));
    return inOrder(sheetsIn(this.#written));
  }

  /** Make the database hold `sheets` in place of those that this tab loaded or saved before. */
  async save(sheets) {
    const [before, wanted] = [this.#written, new Map(sheets.flatMap(recordsOf))];
    const isChanged = (key) => before.get(key) !== wanted.get(key);
    if (![...before.keys(), ...wanted.keys()].some(isChanged)) return;
    this.#written = wanted;
    try {
      const transaction = (await this.#open()).transaction(RECORDS, "readwrite");
      const records = transaction.objectStore(RECORDS);
      const present = new Set(await outcome(records.getAllKeys())); // another tab may have cleared them
      for (const key of before.keys()) if (!wanted.has(key)) records.delete(key);
      for (const [key, value] of wanted) if (isChanged(key) || !present.has(key)) records.put(value, key);
      await outcome(transaction);
    } catch (error) {
      this.#written = before;
      throw error;
    }
  }

  #open() {
    if (!this.#database) {
      const request = indexedDB.open(this.name);
      request.onupgradeneeded = () => request.result.createObjectStore(RECORDS);
      this.#database = outcome(request);
    }
    return this.#database;
  }
}

function recordsOf({ source, page, pages, file, picture, drawing, edit, length, reading, isRead, checks }) {
  const id = `${source} ${page}`;
  return [
    [`sheet ${id}`, JSON.stringify({ source, page, pages, edit, length })],
    [`file ${source}`, file],
    [`picture ${id}`, picture],
    [`drawing ${id}`, drawing],
    [`reading ${id}`, isRead && reading],
    ...checks.map((check) => [`check ${id} ${check.turn} ${check.place}`, check]),
  ].filter(([, value]) => value);
}

function sheetsIn(records) {
  const under = (prefix) => [...records].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);
  return under("sheet ").map((json) => {
    const { source, ...parts } = JSON.parse(json);
    const id = `${source} ${parts.page}`;
    const sheet = new Sheet(source, {
      ...parts,
      file: records.get(`file ${source}`) ?? null,
      picture: records.get(`picture ${id}`) ?? null,
      drawing: records.get(`drawing ${id}`) ?? null,
      checks: under(`check ${id} `),
    });
    if (records.has(`reading ${id}`)) sheet.accept(records.get(`reading ${id}`));
    return sheet;
  });
}
