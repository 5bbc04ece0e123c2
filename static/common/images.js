// The four ways an image arrives: the file picker, the camera, a drop and a paste.

import { $, $$ } from "./dom.js";

export function watchForImages(onImage) {
  const take = (event, files) => {
    if (!files.length) return;
    event.preventDefault();
    onImage(files[0]);
  };

  for (const [input, buttons] of [
    [$("#picker"), $$(".tools .open")],
    [$("#camera"), $$("#take-photo")],
  ]) {
    for (const button of buttons) button.addEventListener("click", () => input.click());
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
  addEventListener("paste", (event) => take(event, event.clipboardData.files));
}
