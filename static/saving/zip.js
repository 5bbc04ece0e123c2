// A zip archive without compression, which PNG files do not need.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

export const crc32 = (bytes) =>
  ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), ~0);

const short = (number) => [number & 255, (number >>> 8) & 255];
const long = (number) => [...short(number), ...short(number >>> 16)];
const zeros = (count) => new Array(count).fill(0);

const VERSION = short(20);
const UTF8_NAMES = short(0x800);
const STORED = short(0);

function dosTime(now) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  return [...short(time), ...short(date)];
}

/** `files` is a list of [path, Blob]. */
export async function zip(files) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, blob] of files) {
    const name = [...new TextEncoder().encode(path)];
    const crc = crc32(new Uint8Array(await blob.arrayBuffer()));
    const sizes = [long(blob.size), long(blob.size), short(name.length), short(0)];
    const header = [VERSION, UTF8_NAMES, STORED, dosTime(new Date()), long(crc), sizes].flat(2);
    const local = Uint8Array.from([long(0x04034b50), header, name].flat());
    entries.push(local, blob);
    directory.push([long(0x02014b50), VERSION, header, zeros(10), long(offset), name].flat());
    offset += local.length + blob.size;
  }
  const listing = Uint8Array.from(directory.flat());
  const count = short(files.length);
  const end = [long(0x06054b50), zeros(4), count, count, long(listing.length), long(offset), zeros(2)];
  return new Blob([...entries, listing, Uint8Array.from(end.flat())], { type: "application/zip" });
}
