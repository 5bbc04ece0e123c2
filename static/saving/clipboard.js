// The clipboard. navigator.clipboard is missing from a page served over plain HTTP to a
// classroom, so this goes through the copy event, which every page has.

import { html } from "../common/dom.js";

/** `flavours` maps media types to text. Says whether it worked. */
export function copy(flavours) {
  const focused = document.activeElement;
  // Safari copies only when something is selected.
  const field = document.body.appendChild(html("textarea", "unseen", flavours["text/plain"] || " "));
  field.addEventListener("copy", (event) => {
    for (const [type, text] of Object.entries(flavours)) event.clipboardData.setData(type, text);
    event.preventDefault();
  });
  field.readOnly = true;
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  focused?.focus({ preventScroll: true });
  return copied;
}
