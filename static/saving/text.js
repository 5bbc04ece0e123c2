// Rows of texts as CSV, tab-separated text or HTML, so that a spreadsheet takes them as they are.

const PLAIN_NUMBER = /^(?!-0$)-?(0|[1-9]\d*)(\.\d+)?$/;
const MOST_DIGITS = 15; // a spreadsheet rounds the rest

const isPlainNumber = (text) => PLAIN_NUMBER.test(text) && text.replace(/\D/g, "").length <= MOST_DIGITS;

export const isFormula = (text) => /^\s*[=+\-@]/.test(text) && !/^-\d+([.,]\d+)?$/.test(text);

/** Such as 04, 12-5, 7/10 or 1,234, which a spreadsheet takes for another number or a date. */
export const isFragile = (text) => /\d/.test(text) && !/\p{L}{2}|\?/u.test(text) && !isPlainNumber(text);

/** An apostrophe is a spreadsheet's own mark for "this is text". */
export const defused = (text) => (isFormula(text) ? `'${text}` : text);

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Texts are written as they are given: defuse those that a spreadsheet will open. */
export function csv(header, rows) {
  const line = (row) => row.map((value) => (typeof value === "number" ? value : quoted(value))).join(",");
  return [header.join(","), ...rows.map(line), ""].join("\r\n");
}

export function tabSeparated(rows) {
  const cell = (text) => (text.includes('"') ? quoted(defused(text)) : defused(text));
  return rows.map((row) => row.map(cell).join("\t")).join("\n");
}

/** Spreadsheets paste this in preference to plain text, and it can say which cells are text. */
export function htmlTable(rows) {
  const cell = (text) => {
    const content = escaped(text);
    if (!text || isPlainNumber(text)) return `<td>${content}</td>`;
    const excel = `style="mso-number-format:'\\@'"`;
    const libreOffice = 'sdnum="1033;0;@"';
    const googleSheets = `data-sheets-value="${escaped(JSON.stringify({ 1: 2, 2: text }))}"`;
    return `<td ${excel} ${libreOffice} ${googleSheets}>${content}</td>`;
  };
  const body = rows.map((row) => `<tr>${row.map(cell).join("")}</tr>`).join("");
  return `<meta charset="utf-8"><table>${body}</table>`;
}

const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
