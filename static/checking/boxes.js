// The boxes drawn round fields, over a drawing or a picture.

import { svg } from "../common/dom.js";
import { grown } from "./geometry.js";

const ROOM = 0.08; // of a number's height, so that the outline clears the ink

export const outlineOf = ({ box }) => grown(box, ROOM * box[3]);

export function drawBoxes(layer, fields, chosen) {
  const shape = (field) => {
    const kinds = field === chosen ? `${field.state} chosen` : field.state;
    if (field.isCell) return svg("polygon", { class: kinds, points: field.corners.join(" ") });
    const [x, y, width, height] = outlineOf(field);
    return svg("rect", { class: kinds, x, y, width, height, rx: ROOM * height });
  };
  layer.replaceChildren(...fields.map(shape));
}
