// Hands a file to the browser's downloads.

import { html } from "../common/dom.js";

const DOWNLOAD_START_MS = 60_000; // a browser may first ask where to save the file

export function save(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(html("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}
