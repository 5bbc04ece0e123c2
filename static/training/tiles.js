// Small pictures from the server, which come as base64 bytes, as a sheet of canvases.

import { html } from "../common/dom.js";
import { paintEvidence, paintInput } from "../common/paint.js";

/** Weights, from -127 to 127. */
export function showWeights(root, tiles) {
  const noInk = tiles && Array(tiles.shape[1]).fill(Array(tiles.shape[2]).fill(0));
  // Squared, so that the strong weights stand out from the random ones that they began as.
  const strength = (byte) => (byte * Math.abs(byte)) / 127 ** 2;
  show(root, tiles, Int8Array, strength, (canvas, rows) => paintEvidence(canvas, noInk, rows));
}

/** Ink, from 0 to 255. */
export const showDigits = (root, tiles) => show(root, tiles, Uint8Array, (byte) => byte / 255, paintInput);

function show(root, tiles, Bytes, scale, paint) {
  const [pictures, height, width] = tiles?.shape ?? [0, 0, 0];
  const bytes = Bytes.from(atob(tiles?.values ?? ""), (character) => character.charCodeAt(0));
  if (root.children.length !== pictures || root.firstChild?.width !== width) {
    const canvases = Array.from({ length: pictures }, () => Object.assign(html("canvas"), { width, height }));
    root.replaceChildren(...canvases);
    root.classList.toggle("few", pictures <= 12);
  }
  [...root.children].forEach((canvas, at) => {
    const row = (_, y) => Array.from(bytes.subarray((at * height + y) * width).subarray(0, width), scale);
    paint(canvas, Array.from({ length: height }, row));
  });
}
