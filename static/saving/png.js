// A grey PNG file, made without a canvas: privacy browsers add noise to what is read from one.

import { crc32 } from "./zip.js";

const SIGNATURE = [137, 80, 78, 71, 13, 10, 26, 10];
const EIGHT_BIT_GREY = [8, 0, 0, 0, 0];
const UNFILTERED = 0;

const long = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);

function chunk(type, data) {
  const named = [...new TextEncoder().encode(type), ...data];
  return [...long(data.length), ...named, ...long(crc32(named))];
}

/** `pixels` is a flat list of 0 to 255. */
export async function greyPng(pixels, width) {
  const rows = Uint8Array.from(pixels.flatMap((value, at) => (at % width ? [value] : [UNFILTERED, value])));
  const deflating = new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate"));
  const deflated = new Uint8Array(await new Response(deflating).arrayBuffer());
  const header = [...long(width), ...long(pixels.length / width), ...EIGHT_BIT_GREY];
  const bytes = [SIGNATURE, chunk("IHDR", header), chunk("IDAT", deflated), chunk("IEND", [])].flat();
  return new Blob([Uint8Array.from(bytes)], { type: "image/png" });
}
