// Strokes to pixels, by geometry alone: privacy browsers add noise to pixels read from a canvas.
// A stroke is a list of [x, y]. A picture is rows of 0 to 255, with light ink on 0.

export const SIDE = 28;
const FIT = 20;
const PEN = 2.2;
const SPECK = 0.025; // of the pad's width: under the pen on screen, a stroke this short is a dot
const MOST_SLIPS = 4; // more dots than this, with nothing else, are a dotted drawing
const STRAY = 0.25; // of the writing's size: a dot farther off than this is no part of it

const LINE_HEIGHT = 56;
const LINE_PEN = 0.06 * LINE_HEIGHT;
const LINE_MARGIN = 16;
const LINE_LONGEST = 900;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * As MNIST was made: fitted into 20x20, with the centre of mass at index 14.
 * Given the pad's `frame`, slips of the hand are not taken for writing.
 */
export function digitPicture(drawn, frame = null) {
  const strokes = frame ? withoutSlips(drawn, SPECK * frame.width) : drawn;
  if (!strokes.length) return draw([], SIDE, SIDE);
  const box = bounds(strokes);
  const scale = (FIT - PEN) / (Math.max(box.width, box.height) || 1);
  const fitted = (shiftX, shiftY) =>
    draw(strokes, SIDE, SIDE, PEN, ([x, y]) => [
      (x - box.x - box.width / 2) * scale + SIDE / 2 + shiftX,
      (y - box.y - box.height / 2) * scale + SIDE / 2 + shiftY,
    ]);
  // Whole pixels keep the ink within 20 rows, so the server has nothing to resample.
  const shift = (centre, extent) => {
    const room = Math.floor((SIDE - PEN - extent * scale) / 2 + 1e-6);
    return clamp(Math.round(SIDE / 2 - centre), -room, room);
  };
  const [x, y] = centreOfMass(fitted(0, 0));
  return fitted(shift(x, box.width), shift(y, box.height));
}

/** Fitting would enlarge a dot into a 1, and a stray one would shrink the digit beside it. */
function withoutSlips(strokes, speck) {
  const sizeOf = ({ width, height }) => Math.max(width, height);
  const writing = strokes.filter((stroke) => sizeOf(bounds([stroke])) > speck);
  if (!writing.length) return strokes.length > MOST_SLIPS ? strokes : [];
  const box = bounds(writing);
  const gap = ([x, y]) => Math.max(box.x - x, x - box.x - box.width, box.y - y, y - box.y - box.height);
  return strokes.filter(([start]) => gap(start) <= STRAY * sizeOf(box));
}

/** The whole of a square `frame` as 28x28, with the ink left where it was drawn. */
export function wholePadPicture(strokes, frame) {
  const scale = SIDE / frame.width;
  return draw(strokes, SIDE, SIDE, PEN, ([x, y]) => [(x - frame.x) * scale, (y - frame.y) * scale]);
}

/** Lines of writing at a size that suits the reader, and the way back from its boxes to the pad. */
export function linePicture(strokes) {
  const box = bounds(strokes);
  const longest = Math.max(box.width, box.height, 1);
  const scale = Math.min(LINE_HEIGHT / (digitHeight(strokes) || longest), LINE_LONGEST / longest);
  const left = box.x - LINE_MARGIN / scale;
  const top = box.y - LINE_MARGIN / scale;
  const padded = (extent) => Math.ceil(extent * scale) + 2 * LINE_MARGIN;
  const place = ([x, y]) => [(x - left) * scale, (y - top) * scale];
  return {
    rows: draw(strokes, padded(box.width), padded(box.height), LINE_PEN, place),
    pen: LINE_PEN / scale,
    toPad: ([x, y, width, height]) => [left + x / scale, top + y / scale, width / scale, height / scale],
  };
}

/** The middle height among the tall strokes, which leaves out points, bars and caps. */
function digitHeight(strokes) {
  const heights = strokes.map((stroke) => bounds([stroke]).height).sort((a, b) => a - b);
  const tall = heights.filter((height) => height >= heights.at(-1) / 2);
  return tall[tall.length >> 1];
}

export function bounds(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of strokes.flat()) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function centreOfMass(rows) {
  let [mass, sumX, sumY] = [0, 0, 0];
  rows.forEach((row, y) =>
    row.forEach((ink, x) => {
      mass += ink;
      sumX += ink * x;
      sumY += ink * y;
    }),
  );
  return [sumX / mass, sumY / mass];
}

function draw(strokes, width, height, pen, place) {
  const rows = Array.from({ length: height }, () => new Array(width).fill(0));
  for (const stroke of strokes) {
    const points = stroke.map(place);
    points.forEach((point, at) => drawSegment(rows, points[at - 1] ?? point, point, pen));
  }
  return rows;
}

/** A pixel's ink fades over the last pixel of its distance from the segment. */
function drawSegment(rows, [fromX, fromY], [toX, toY], pen) {
  const reach = pen / 2 + 0.5;
  const span = (a, b, size) => [
    Math.max(Math.floor(Math.min(a, b) - reach), 0),
    Math.min(Math.ceil(Math.max(a, b) + reach), size),
  ];
  const [left, right] = span(fromX, toX, rows[0].length);
  const [top, bottom] = span(fromY, toY, rows.length);
  const [runX, runY] = [toX - fromX, toY - fromY];
  const squaredLength = runX * runX + runY * runY || 1;
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const offX = x + 0.5 - fromX;
      const offY = y + 0.5 - fromY;
      const along = clamp((offX * runX + offY * runY) / squaredLength, 0, 1);
      const distance = Math.hypot(offX - along * runX, offY - along * runY);
      rows[y][x] = Math.max(rows[y][x], Math.round(255 * clamp(reach - distance, 0, 1)));
    }
  }
}
