// Digits to put on the pad, for a lesson or for a visitor with only a keyboard.

import { svg } from "../common/dom.js";

const FRAME = { x: 0, y: 0, width: 100, height: 100 };

const PATHS = [
  ["M32 24C42 8 70 10 67 29C66 39 56 45 46 47C62 45 73 53 71 68C68 89 38 92 28 77"],
  ["M28 22C42 20 58 20 72 19C62 40 52 62 45 85"],
  ["M30 32C32 12 68 10 66 34C64 52 44 66 28 81C44 80 60 80 76 80"],
  ["M68 18L38 19L33 46C52 36 72 46 69 65C66 88 38 90 28 76"],
  ["M38 16C36 30 32 44 28 56C44 56 60 55 74 53", "M62 18C60 40 58 64 57 86"],
  ["M62 14C44 24 32 48 33 68C35 92 69 88 68 66C67 47 42 47 34 63"],
];
const POINTS = 40;

/** The pad's content for example number `at`. They go round. */
export function example(at) {
  const strokes = PATHS.at(at % PATHS.length).map((outline) => {
    const path = svg("path", { d: outline });
    return Array.from({ length: POINTS + 1 }, (_, step) => {
      const { x, y } = path.getPointAtLength((path.getTotalLength() * step) / POINTS);
      return [x, y];
    });
  });
  return { strokes, frame: FRAME };
}
