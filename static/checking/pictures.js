// A sheet's picture as it was read, and pieces cut from it.

import { html } from "../common/dom.js";
import { outline } from "../pad/pad.js";
import { grown, intersection, shareOf, straightened, within } from "./geometry.js";

const DRAWING_SIDE = 1600; // pixels, along the longer side
const LOSSLESS_UP_TO = 1e6; // pixels; a larger PNG is slow to make and to send

let last = {}; // a page takes up to 36 MB as a canvas, so only one is kept

/** A canvas of the sheet, turned and cropped. The reading's frame covers it exactly. */
export function canvasOf(sheet, crop = sheet.crop) {
  const { drawing, reading, picture, turn } = sheet;
  if (drawing) return Promise.resolve(inked(drawing.strokes, reading));
  const view = `${turn} ${crop}`;
  if (last.picture !== picture || last.view !== view)
    last = { picture, view, canvas: framed(picture, turn, crop) };
  return last.canvas;
}

export async function editedPicture(sheet) {
  const canvas = await framed(sheet.picture, sheet.edit.turn, sheet.edit.crop);
  return fileOf(canvas, canvas.width * canvas.height > LOSSLESS_UP_TO ? "image/jpeg" : "image/png");
}

export const fileOf = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type, 0.95));

/**
 * Cut a field from its sheet's canvas, with a `margin` in shares of its height, shrunk to fit `most`.
 * A tilted cell is straightened, or its neighbours would come with it.
 * `share` is the field's own part of the `piece`.
 */
export function cut(canvas, field, margin, most) {
  const { frame } = field.sheet.reading;
  const { box, matrix } = field.isCell
    ? straightened(field.corners)
    : { box: field.box, matrix: new DOMMatrix() };
  const padded = grown(box, margin * box[3]);
  const [x, y, width, height] = field.isCell ? padded : intersection(frame, padded);
  const scale = Math.min(canvas.width / frame[2], most[0] / width, most[1] / height);
  const piece = blank(width * scale, height * scale);
  const context = Object.assign(piece.getContext("2d"), {
    fillStyle: "white",
    imageSmoothingQuality: "high",
  });
  context.fillRect(0, 0, piece.width, piece.height);
  context.setTransform(new DOMMatrix().scale(scale).translate(-x, -y).multiply(matrix.inverse()));
  context.drawImage(canvas, ...frame);
  return { piece, share: shareOf([x, y, width, height], box) };
}

function blank(width, height) {
  const whole = (side) => Math.max(Math.round(side), 1);
  return Object.assign(html("canvas"), { width: whole(width), height: whole(height) });
}

async function framed(picture, turn, crop) {
  const bitmap = await createImageBitmap(picture);
  const [x, y, width, height] = within([0, 0, bitmap.width, bitmap.height], crop).map(Math.round);
  const canvas = turn % 180 ? blank(height, width) : blank(width, height);
  const context = canvas.getContext("2d");
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((turn * Math.PI) / 180);
  context.drawImage(bitmap, x, y, width, height, -width / 2, -height / 2, width, height);
  bitmap.close();
  return canvas;
}

function inked(strokes, { frame: [x, y, width, height], pen }) {
  const scale = DRAWING_SIDE / Math.max(width, height);
  const canvas = blank(width * scale, height * scale);
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: "white", lineWidth: pen, lineCap: "round", lineJoin: "round" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.translate(-x, -y);
  for (const stroke of strokes) {
    context.stroke(new Path2D(`${outline(stroke)}h.01`)); // a canvas skips a line of no length
  }
  return canvas;
}
