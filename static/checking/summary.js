// How the work stands, as a status and a sentence or two.

import { count } from "../common/words.js";

/** `view` has the words: `invitation`, `nothing`, the noun for a `field`, and `found(sheet)`. */
export function summary({ sheets, current: sheet, fields }, view) {
  if (!sheet) return { status: "blank", words: view.invitation };
  const waiting = sheets.filter((other) => other.isPending).length;
  const progress =
    sheets.length > 1 ? `Reading page ${sheets.length - waiting + 1} of ${sheets.length}…` : "Reading…";
  if (sheet.isPending) return { status: "pending", words: progress };
  if (sheet.error) return { status: "blank", words: "" };

  const among = (some, state) => some.filter((field) => field.state === state).length;
  const elsewhere = among(fields, "unsure") - among(sheet.fields, "unsure");
  const failed = sheets.filter((other) => other.error).length;
  const warned = sheets.filter((other) => other !== sheet && other.hasWarning).length;
  const others = [
    waiting && progress,
    elsewhere && `${elsewhere} to check on other pages.`,
    warned && `${count(warned, "other page")} to look at.`,
    failed && `${count(failed, "page")} could not be read.`,
  ].filter(Boolean);
  if (!sheet.fields.length) return { status: "blank", words: [view.nothing, ...others].join(" ") };

  const [unsure, checked, pictured] = ["unsure", "checked", "words"].map((state) =>
    among(sheet.fields, state),
  );
  const found = `${view.found(sheet)}${sheet.hasWrongLength ? `, but ${sheet.length} expected` : ""}`;
  const isDoubtful = unsure > 0 || sheet.hasWarning;
  let verdict = `${found}, read with confidence.`;
  if (unsure) verdict = `${found}. ${count(unsure, view.field)} to check.`;
  else if (isDoubtful) verdict = `${found}. Worth a second look.`;
  else if (checked) verdict = `${found}, ${count(checked, view.field)} checked.`;
  else if (pictured) verdict = `${found}. No number is in doubt.`;
  const words =
    pictured &&
    `${count(pictured, view.field)} of words: Excel gets the ${pictured > 1 ? "pictures" : "picture"}.`;
  return {
    status: isDoubtful ? "unsure" : "ok",
    words: verdict,
    more: [words, ...others].filter(Boolean).join(" "),
  };
}
