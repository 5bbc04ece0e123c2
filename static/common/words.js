// Answers and figures as a person would say them.

const WORTH_MENTIONING = 0.02;

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Such as 82K. */
export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** Never rounded up to 100%, which no answer deserves. */
export function percent(share) {
  if (share < 0.99) return `${Math.round(100 * share)}%`;
  return `${Math.min(100 * share, 99.9).toFixed(1)}%`;
}

export const named = (digit) => (digit === null ? "no digit" : `${digit === 8 ? "an" : "a"} ${digit}`);

/** The chance of each digit, once that of no digit has had its share. The answer's is its `confidence`. */
export const chances = ({ probabilities, not_a_digit }) =>
  probabilities.map((share) => share * (1 - (not_a_digit ?? 0)));

export function verdict(answer) {
  const { status, digit } = answer;
  if (status === "ok") return `that's ${named(digit)}`;
  if (status === "not_a_digit") return "that doesn't look like a digit";
  if (status === "blank") return "no ink found";
  const others = chances(answer).map((share, at) => (at === digit ? 0 : share));
  const second = Math.max(...others);
  const maybe = second >= WORTH_MENTIONING ? `, maybe ${others.indexOf(second)}` : "";
  return `probably ${digit}${maybe}`;
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/[^.!?]$/, "$&.");

/** Why the server turned a file away. Its own `detail` is written for programmers. */
export function refusal({ name, size }, status, detail = "") {
  const file = name ? `“${name}”` : "That picture";
  if (!size) return `${file} is empty.`;
  if (status === 413) return `${file} is too large. Try a smaller picture, or fewer pages.`;
  if (/^HEIC/.test(detail))
    return `${file} is a HEIC photo, which this server can't open. Save it as a JPEG.`;
  if (status === 415) return `${file} isn't a picture or a PDF. Try a JPEG, PNG or PDF file.`;
  if (/password/.test(detail)) return `${file} is locked with a password. Save a copy without one.`;
  return `${file} can't be read${detail && `: ${detail}`}.`;
}
