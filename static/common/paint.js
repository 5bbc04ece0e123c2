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

// 256 levels of activity, each packed as one opaque pixel.
const GLOW = Uint32Array.from({ length: 256 }, (_, level) => {
  const lifted = 2 * (level / 255) ** LIFT;
  const colour = lifted < 1 ? mix(NIGHT, BLUE, lifted) : mix(BLUE, CHALK, lifted - 1);
  return new Uint32Array(Uint8ClampedArray.of(...colour, 255).buffer)[0];
});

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

/** A layer's maps as a sheet of tiles, on one scale so that they can be compared. */
export function paintTiles(canvas, maps, columns) {
  const [height, width] = [maps[0].length, maps[0][0].length];
  const zoom = Math.ceil(12 / width);
  const gap = width * zoom > 20 || width < 4 ? 2 : 1;
  const [stepX, stepY] = [width * zoom + gap, height * zoom + gap];
  const image = new ImageData(columns * stepX - gap, Math.ceil(maps.length / columns) * stepY - gap);
  const pixels = new Uint32Array(image.data.buffer);
  const peak = maps.reduce((most, map) => Math.max(most, ...map.map((row) => Math.max(...row))), 1e-9);
  maps.forEach((map, at) => {
    const corner = Math.floor(at / columns) * stepY * image.width + (at % columns) * stepX;
    for (let y = 0; y < height * zoom; y++) {
      const row = map[Math.floor(y / zoom)];
      for (let x = 0; x < width * zoom; x++) {
        const level = Math.round(255 * clamp(row[Math.floor(x / zoom)] / peak, 0, 1));
        pixels[corner + y * image.width + x] = GLOW[level];
      }
    }
  });
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").putImageData(image, 0, 0);
}
