// Numbers as pictures. They are light on dark in both themes, as the network sees them.

import { clamp } from "../pad/raster.js";

const NIGHT = [18, 25, 48];
const BLUE = [74, 112, 232];
const CHALK = [255, 250, 232];
const DIM_INK = [84, 92, 116];
const FOR = [92, 232, 208];
const AGAINST = [255, 138, 82];
const LIFT = 0.7; // a power below 1 keeps weak values visible beside the strongest

const mix = (from, to, amount) => from.map((value, at) => value + (to[at] - value) * amount);

const packed = (colour) => new Uint32Array(Uint8ClampedArray.of(...colour, 255).buffer)[0];

// 256 levels, each packed as one opaque pixel: of activity, and from most against to most for.
const GLOW = Uint32Array.from({ length: 256 }, (_, level) => {
  const lifted = 2 * (level / 255) ** LIFT;
  return packed(lifted < 1 ? mix(NIGHT, BLUE, lifted) : mix(BLUE, CHALK, lifted - 1));
});
const SIGNED = Uint32Array.from({ length: 256 }, (_, level) =>
  packed(mix(NIGHT, level > 128 ? FOR : AGAINST, Math.abs(level / 128 - 1) ** LIFT)),
);

function paintCells(canvas, rows, colourOf) {
  const image = new ImageData(rows[0].length, rows.length);
  rows.forEach((row, y) =>
    row.forEach((value, x) => image.data.set([...colourOf(value, x, y), 255], 4 * (y * row.length + x))),
  );
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** `rows` run from 0 to 1; null wipes the picture. */
export function paintInput(canvas, rows) {
  if (rows) paintCells(canvas, rows, (ink) => mix(NIGHT, CHALK, ink));
  else canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
}

export function paintEvidence(canvas, input, evidence) {
  paintCells(canvas, evidence, (weight, x, y) => {
    const strength = Math.min(Math.abs(weight), 1) ** LIFT;
    return mix(mix(NIGHT, DIM_INK, input[y][x]), weight > 0 ? FOR : AGAINST, strength);
  });
}

/** The first number of columns that leaves no ragged last row, if any does. */
export const columnsFor = (tiles, choices) => choices.find((columns) => tiles % columns === 0) ?? choices[0];

/**
 * A layer's maps as a sheet of tiles, on one scale so that they can be compared.
 * Returns the size of a value and the steps between tiles, in the canvas's pixels.
 */
export function paintTiles(canvas, maps, columns, isSigned = false) {
  const [height, width] = [maps[0].length, maps[0][0].length];
  const zoom = Math.ceil(12 / width);
  const gap = width * zoom > 20 || width < 4 ? 2 : 1;
  const [stepX, stepY] = [width * zoom + gap, height * zoom + gap];
  const image = new ImageData(columns * stepX - gap, Math.ceil(maps.length / columns) * stepY - gap);
  const pixels = new Uint32Array(image.data.buffer);
  const peak = maps.flat(2).reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9);
  const [colours, floor] = isSigned ? [SIGNED, -peak] : [GLOW, 0];
  maps.forEach((map, at) => {
    const corner = Math.floor(at / columns) * stepY * image.width + (at % columns) * stepX;
    for (let y = 0; y < height * zoom; y++) {
      const row = map[Math.floor(y / zoom)];
      for (let x = 0; x < width * zoom; x++) {
        const level = Math.round(255 * clamp((row[Math.floor(x / zoom)] - floor) / (peak - floor), 0, 1));
        pixels[corner + y * image.width + x] = colours[level];
      }
    }
  });
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").putImageData(image, 0, 0);
  return { zoom, stepX, stepY };
}
