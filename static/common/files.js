// The four ways files arrive: the file picker, the camera, a drop and a paste.

import { $, $$ } from "./dom.js";
import { isTyping } from "./keys.js";

export function watchForFiles(onFiles) {
  const take = (event, files) => {
    if (!files.length) return;
    event.preventDefault();
    onFiles([...files]);
  };

  for (const [input, buttons] of [
    [$("#picker"), $$("button.open")],
    [$("#camera"), $$("button.take-photo")],
  ]) {
    for (const button of buttons) button.addEventListener("click", () => pick(input, button));
    input.addEventListener("change", (event) => {
      take(event, input.files);
      input.value = ""; // or choosing the same file again would go unnoticed
    });
  }

  const highlight = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    take(event, event.dataTransfer.files);
  });
  addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // A spreadsheet copies a picture of a cell along with its text.
    if (!(isTyping(event) && types.includes("text/plain"))) take(event, files);
  });
}

function pick(input, button) {
  input.multiple = button.classList.contains("several");
  input.click();
}
