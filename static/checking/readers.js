// Asking the server about a sheet. Lines of numbers and tables come back in one shape.

import { post } from "../common/api.js";
import { linePicture } from "../pad/raster.js";
import { editedPicture } from "./pictures.js";

const STRIP = 2; // the picture of a page that is more times longer than wide may be too small to read

export async function readLines(sheet, signal) {
  const { length, drawing } = sheet;
  if (drawing) {
    const { rows, pen, toPad } = linePicture(drawing.strokes);
    const answer = await post("read", rows, { length, rotation: 0 }, signal);
    const fields = answer.fields.map((field) => ({ ...field, box: toPad(field.box) }));
    const frame = toPad([0, 0, answer.width, answer.height]);
    return { ...asLines({ ...answer, fields }), frame, pen };
  }
  const { input, options } = await question(sheet);
  const answer = await post("read", input, { ...options, length }, signal);
  return { ...asLines(answer), frame: [0, 0, answer.width, answer.height], rotation: answer.rotation };
}

export async function readTables(sheet, signal) {
  const { input, options } = await question(sheet);
  const { pages } = await post("tables", input, options, signal);
  const [{ width, height, rotation, tables }] = pages;
  return {
    frame: [0, 0, width, height],
    rotation,
    tables: tables.map(({ doubt, rows }) => ({ isGrid: true, doubt, rows: withSuspects(rows) })),
  };
}

async function question(sheet) {
  const { edit, file, page, pages, picture, size } = sheet;
  // Once the user has said which way is up, the server must not choose another.
  if (edit) return { input: await editedPicture(sheet), options: { rotation: 0 } };
  // A page's picture spares sending the whole document again.
  if (pages > 1 && size && !isStrip(size)) return { input: picture, options: {} };
  return { input: file, options: { page } };
}

const isStrip = (size) => Math.max(...size) > STRIP * Math.min(...size);

/** Words in a column of numbers may be a number unread, unless they stand in a heading above them. */
function withSuspects(rows) {
  const isNumber = ({ status }) => status === "ok";
  const firsts = rows[0].map((_, column) => rows.findIndex((row) => isNumber(row[column])));
  const isAmongNumbers = (row, first) => first >= 0 && (row > first || rows[row].some(isNumber));
  return rows.map((cells, row) =>
    cells.map((cell, column) => ({ ...cell, isAmongNumbers: isAmongNumbers(row, firsts[column]) })),
  );
}

function asLines({ status, fields }) {
  // A doubt that no field owns, such as a wrong length, falls on them all.
  const unowned = status !== "ok" && fields.every((field) => field.status === "ok");
  const lines = new Map(fields.map(({ line }) => [line, []]));
  for (const field of fields) lines.get(field.line).push(unowned ? { ...field, status: "unsure" } : field);
  return { tables: fields.length ? [{ rows: [...lines.values()] }] : [] };
}
