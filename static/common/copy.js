// A button that copies an element's text and says whether it worked.

import { $, html } from "./dom.js";

const LINGER_MS = 1600;

export function copyOnClick(button, source) {
  const label = $("span", button);
  const resting = label.textContent;
  let timer;
  button.addEventListener("click", async () => {
    label.textContent = (await copy(source.textContent)) ? "Copied" : "Couldn't copy";
    button.focus();
    clearTimeout(timer);
    timer = setTimeout(() => (label.textContent = resting), LINGER_MS);
  });
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP to a classroom has no navigator.clipboard.
    const field = document.body.appendChild(html("textarea", "unseen", text));
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}
