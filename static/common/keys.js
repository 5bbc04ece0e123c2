// A key clicks the visible control that names it in `aria-keyshortcuts`,
// so what a screen reader promises and what the page does cannot drift apart.

import { $$ } from "./dom.js";

/** Each arrow's step, across and down. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const isTyping = ({ target }) => target.matches?.("input[type=text], input[type=number]");

export function watchKeys() {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isTyping(event)) return;
    const pressed = combination(event);
    const control = $$("[aria-keyshortcuts]").find(
      (element) =>
        element.getAttribute("aria-keyshortcuts").split(" ").includes(pressed) &&
        !element.closest("[hidden]"),
    );
    if (!control) return;
    event.preventDefault();
    control.click();
  });
}

function combination({ key = "", ctrlKey, metaKey, altKey, shiftKey }) {
  // Some layouts need Shift for the digits, so alone it does not count.
  const held = { Control: ctrlKey, Meta: metaKey, Alt: altKey, Shift: shiftKey && (ctrlKey || metaKey) };
  const name = key.length === 1 ? key.toUpperCase() : key;
  return [...Object.keys(held).filter((modifier) => held[modifier]), name].join("+");
}
