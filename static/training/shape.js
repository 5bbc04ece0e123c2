// A network's shape as a row of small figures: a stack of maps, or a column of neurons.

import { $, html } from "../common/dom.js";
import { compact, count } from "../common/words.js";
import { SIDE } from "../pad/raster.js";

export function showShape(root, layers) {
  const input = { name: "input", shape: [1, SIDE, SIDE], parameters: 0 };
  const total = (figure) => layers.reduce((sum, layer) => sum + layer[figure], 0);
  $("ol", root).replaceChildren(...[input, ...layers].map(figureOf));
  $("figcaption", root).replaceChildren(
    html("b", "", count(total("parameters"), "weight")),
    ` · ${compact(total("multiply_adds"))} multiply-adds a digit`,
  );
}

function figureOf({ name, shape: [channels, side], parameters }) {
  const glyph = html("span", side ? "stack" : "column");
  const sheets = side ? Math.min(Math.ceil(Math.log2(channels) / 1.5) + 1, 5) : 0;
  glyph.append(...Array.from({ length: sheets }, () => html("i")));
  // Logarithms and roots keep 10 neurons and 8,000 in one picture.
  glyph.style.setProperty(
    "--size",
    side ? Math.sqrt(side / SIDE) : Math.min(Math.log2(channels + 1) / 9, 1.1),
  );
  const size = side ? `${side}×${side}${channels > 1 ? `×${channels}` : ""}` : channels;
  const item = html(
    "li",
    "",
    html("span", "glyph", glyph),
    html("b", "", name.split(" ")[0]),
    html("span", "", size),
  );
  item.title = `${name}: ${count(parameters, "weight")}`;
  return item;
}
