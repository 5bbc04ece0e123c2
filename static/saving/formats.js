// What Copy and each download hold, made from the sheets as the user has corrected them.

import { UNREAD } from "../checking/field.js";
import { canvasOf, cut, fileOf } from "../checking/pictures.js";
import { workbookOf } from "../common/api.js";
import { csv, defused, htmlTable, isFormula, isFragile, tabSeparated } from "./text.js";
import { zip } from "./zip.js";

const WORDS_PICTURE = [800, 96]; // pixels at most, in a cell of the workbook
const EXAMPLE_PICTURE = [2000, 200]; // far more than the reader takes in
const NUMBER_MARGIN = 0.25; // of a number's height, as its box is tight round the ink
const SIGNED_DIGITS = /^[+-][\d .,]*$/; // such as a phone number, which calculates nothing
const OUTSIDE_ALPHABET = /[^\d.,\-/:+ ]+/g;

const values = (row) => row.map(({ value }) => value);
const linesOf = (sheet) =>
  sheet.tables.flatMap(({ rows }) => rows).map((row) => values(row).filter(Boolean).join(" "));
/** As the command line names a page. */
const nameOf = ({ name, page, pages }) => (pages > 1 ? `${name}#page=${page}` : name);

/** Each view's text formats: `clipboard(sheet)`, and the CSV that its command writes. */
export const LINES = {
  clipboard(sheet) {
    const lines = linesOf(sheet);
    const plain = {
      "text/plain": lines.map((line) => (SIGNED_DIGITS.test(line) ? line : defused(line))).join("\n"),
    };
    const needsCare = lines.some((line) => isFormula(line) || isFragile(line) || line.includes('"'));
    return needsCare ? { ...plain, "text/html": htmlTable(lines.map((line) => [line])) } : plain;
  },
  header: ["file", "text", "status"],
  records(sheet) {
    const statuses = sheet.fields.map((field) => field.finalStatus).filter((status) => status !== "blank");
    const isUniform = !sheet.hasWarning && new Set(statuses).size <= 1;
    return [[nameOf(sheet), linesOf(sheet).join("\n"), isUniform ? (statuses[0] ?? "blank") : "unsure"]];
  },
};

export const TABLES = {
  clipboard(sheet) {
    const rows = sheet.tables.flatMap((table, at) => [...(at ? [[]] : []), ...table.rows.map(values)]);
    return { "text/plain": tabSeparated(rows), "text/html": htmlTable(rows) };
  },
  header: ["file", "table", "row", "column", "text", "status"],
  records(sheet) {
    const cells = sheet.tables.flatMap(({ rows }) => rows.flat());
    if (!cells.length) return [[nameOf(sheet), "", "", "", "", "blank"]];
    return cells.map((cell) => [
      nameOf(sheet),
      cell.table + 1,
      cell.row + 1,
      cell.column + 1,
      cell.value,
      cell.finalStatus,
    ]);
  },
};

/** CSV cannot say that a cell is text, so this also gives the texts that are at risk in it. */
export function csvFile(sheets, { header, records }) {
  const rows = sheets.flatMap(records);
  const texts = rows.map((row) => row[header.indexOf("text")]);
  const text = csv(
    header,
    rows.map((row) => row.map((value) => (typeof value === "string" ? defused(value) : value))),
  );
  const mark = /[^\0-\x7f]/.test(text) ? "\ufeff" : ""; // or Excel would garble accents
  return {
    file: new Blob([mark, text], { type: "text/csv" }),
    formula: texts.find(isFormula),
    fragile: texts.find((one) => isFragile(one) && !isFormula(one) && !/\s/.test(one)),
  };
}

export async function workbookFile(sheets) {
  const tables = [];
  for (const sheet of sheets) {
    const canvas = sheet.fields.some((field) => field.isWords) && (await canvasOf(sheet));
    const cellOf = (field) => ({
      text: field.value,
      status: sheet.hasWrongLength || field.state === "unsure" ? "unsure" : field.finalStatus,
      ...(field.span[0] * field.span[1] > 1 && { span: field.span }),
      ...(field.isWords && { picture: cut(canvas, field, 0, WORDS_PICTURE).piece.toDataURL("image/jpeg") }),
    });
    const name = sheet.pages > 1 ? `${stem(sheet.name).slice(0, 20)} page ${sheet.page}` : stem(sheet.name);
    tables.push(
      ...sheet.tables.map(({ rows, doubt }) => ({ name, doubt, rows: rows.map((row) => row.map(cellOf)) })),
    );
  }
  return workbookOf(tables);
}

/** The fields that the user checked, as a folder for `digitpad train --data`. */
export async function examplesFile(sheets) {
  const [files, labels] = [[], []];
  for (const sheet of sheets) {
    const checked = sheet.fields.filter((field) => field.checked !== null);
    const canvas = checked.length && (await canvasOf(sheet));
    for (const field of checked) {
      // Unique, so that the pictures of several downloads can share one folder.
      const name = `${sheet.source}-${sheet.page}-${sheet.fields.indexOf(field) + 1}.png`;
      const { piece } = cut(canvas, field, field.isCell ? 0 : NUMBER_MARGIN, EXAMPLE_PICTURE);
      files.push([name, await fileOf(piece, "image/png")]);
      labels.push([name, field.value.replace(OUTSIDE_ALPHABET, UNREAD).replace(/\?( \?)+/g, UNREAD)]);
    }
  }
  return zip([["labels.csv", new Blob([csv(["file", "text"], labels)])], ...files]);
}

export const stem = (name) => name.replace(/(?<=.)\.[^.]*$/, "");
