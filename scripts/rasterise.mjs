// Reads a JSON list of drawings, and writes the 784 bytes that the page would post for each.

import { readFileSync } from "node:fs";
import { digitPicture } from "../static/pad/raster.js";

const drawings = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(Buffer.concat(drawings.map((strokes) => Buffer.from(digitPicture(strokes).flat()))));
