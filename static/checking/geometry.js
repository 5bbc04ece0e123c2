// Boxes, each [x, y, width, height]. A share is a box measured in fractions of its picture.

export const WHOLE = [0, 0, 1, 1];

export const grown = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];

/** Where `share` lies once its picture is turned clockwise by a multiple of 90 degrees. */
export function turned(share, degrees) {
  let [x, y, width, height] = share;
  for (let left = (degrees + 360) % 360; left > 0; left -= 90) {
    [x, y, width, height] = [1 - y - height, x, height, width];
  }
  return [x, y, width, height];
}

/** The box that is `share` of `outer`. */
export function within([left, top, across, down], [x, y, width, height]) {
  return [left + x * across, top + y * down, width * across, height * down];
}

/** The share of `outer` that `box` is. */
export function shareOf([left, top, across, down], [x, y, width, height]) {
  return [(x - left) / across, (y - top) / down, width / across, height / down];
}

/** For four corners, clockwise from the top left: an upright box, and the matrix that lays it on them. */
export function straightened([a, b, c, d]) {
  const across = [0, 1].map((axis) => (b[axis] - a[axis] + c[axis] - d[axis]) / 2);
  const down = [0, 1].map((axis) => (d[axis] - a[axis] + c[axis] - b[axis]) / 2);
  const [width, height] = [Math.hypot(...across), Math.hypot(...down)];
  const [x, y] = [0, 1].map((axis) => (a[axis] + b[axis] + c[axis] + d[axis]) / 4);
  const axes = [...across.map((run) => run / width), ...down.map((run) => run / height)];
  const matrix = new DOMMatrix([...axes, x, y]).translate(-x, -y);
  return { box: [x - width / 2, y - height / 2, width, height], matrix };
}

export function intersection(a, b) {
  const [x, y] = [0, 1].map((axis) => Math.max(a[axis], b[axis]));
  const [right, bottom] = [0, 1].map((axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]));
  return [x, y, Math.max(right - x, 0), Math.max(bottom - y, 0)];
}

/** Intersection over union. */
export function overlap(a, b) {
  const area = (box) => box[2] * box[3];
  const shared = area(intersection(a, b));
  return shared && shared / (area(a) + area(b) - shared);
}

/** From a point to a box's edge, or 0 inside it. */
export function gap([pointX, pointY], [x, y, width, height]) {
  return Math.hypot(
    Math.max(x - pointX, 0, pointX - x - width),
    Math.max(y - pointY, 0, pointY - y - height),
  );
}
