// Small helpers for the document. Text always goes in as text, never as markup.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** `scope` is "row" or "col". */
export const heading = (scope, ...children) => Object.assign(html("th", "", ...children), { scope });

/** Lay `element` over a box that is measured in fractions of its parent. */
export function layOver(element, share) {
  const [left, top, width, height] = share.map((value) => `${100 * value}%`);
  Object.assign(element.style, { left, top, width, height });
}

/** Mark one of `buttons` as pressed, or none if `index` is null. */
export function press(buttons, index) {
  buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === index));
}

/** Tell a screen reader. */
export function announce(text) {
  $("#announcer").textContent = text;
}

/** Leave an unchanged text alone, or a screen reader would repeat it. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
