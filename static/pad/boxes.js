// The boxes that the Number view draws over its input.

import { svg } from "../common/dom.js";

const ROOM = 0.07; // of a digit's height, so that the outline clears the ink

/** Replace the boxes in `layer`, and return those of the digits. */
export function drawBoxes(layer, digits, marks, onChoose) {
  const heights = digits.map(({ box }) => box[3]).sort((a, b) => a - b);
  const room = ROOM * (heights[heights.length >> 1] ?? 0);
  const outline = ([x, y, width, height], kind) =>
    svg("rect", {
      class: kind,
      x: x - room,
      y: y - room,
      width: width + 2 * room,
      height: height + 2 * room,
      rx: room,
    });
  const boxes = digits.map(({ box, status }, at) => {
    const element = outline(box, `digit ${status}`);
    element.addEventListener("click", () => onChoose(at));
    return element;
  });
  const others = marks.map(({ box, text }) => outline(box, text === "?" ? "mark unsure" : "mark"));
  layer.replaceChildren(...others, ...boxes);
  return boxes;
}
