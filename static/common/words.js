// Answers and figures as a person would say them.

const WORTH_MENTIONING = 0.02;

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Never rounded up to 100%, which no answer deserves. */
export function percent(share) {
  if (share < 0.99) return `${Math.round(100 * share)}%`;
  return `${Math.min(100 * share, 99.9).toFixed(1)}%`;
}

export function verdict({ status, digit, probabilities }) {
  if (status === "ok") return `that's ${digit === 8 ? "an" : "a"} ${digit}`;
  if (status === "not_a_digit") return "that doesn't look like a digit";
  if (status === "blank") return "no ink found";
  const others = probabilities.map((share, at) => (at === digit ? 0 : share));
  const second = Math.max(...others);
  const maybe = second >= WORTH_MENTIONING ? `, maybe ${others.indexOf(second)}` : "";
  return `probably ${digit}${maybe}`;
}

export function readingVerdict({ status, digits, marks }, expected) {
  if (status === "blank") return "No ink found.";
  if (status === "not_a_digit") return "That doesn't look like a number.";
  const found = count(digits.length, "digit");
  if (status === "ok") return `${found}, read with confidence.`;
  const unsure = digits.filter((digit) => digit.status !== "ok").length;
  const unread = marks.filter((mark) => mark.text === "?").length;
  const doubts = [
    expected !== null && expected !== digits.length && `${expected} expected`,
    unsure && `${unsure} unsure`,
    unread && `${count(unread, "mark")} not read`,
  ];
  return `${[found, ...doubts.filter(Boolean)].join(", ")}. Worth a second look.`;
}
