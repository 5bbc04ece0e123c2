// Learning curves: for each run, training dashed and validation solid, against the images seen.

import { $, svg } from "../common/dom.js";
import { compact } from "../common/words.js";
import { score } from "./run.js";

const MARGIN = { left: 38, right: 12, top: 8, bottom: 20 };
const PARTS = ["training", "validation"];
const GUESSING_LOSS = 2.5; // a little over ln 10, where a network starts
const COMPARABLE = 4; // a run more times longer than this runs off the chart, or it would squash the rest
const EMPTY_LENGTH = 60_000;

/** Round numbers from 0 to `top`, `most` of them at most. */
function ticksTo(top, most) {
  const power = 10 ** Math.floor(Math.log10(top / most));
  const step = [1, 2, 5, 10].map((times) => times * power).find((step) => top / step < most);
  return Array.from({ length: Math.floor(top / step + 1e-9) + 1 }, (_, at) => +(at * step).toPrecision(6));
}

const pointsOf = (run, key) => run.frames.filter((frame) => key in frame);

export const LOSS = {
  name: "loss",
  format: (loss) => (loss < 0.1 ? loss.toPrecision(2) : loss.toFixed(2)),
  axis(runs) {
    const tops = runs.map((run) => {
      const losses = PARTS.flatMap((part) => run.frames.map((frame) => frame[`${part}_loss`] ?? 0));
      losses.sort((a, b) => a - b);
      // One wild moment may leave the chart.
      return Math.min(losses.at(-1), Math.max(GUESSING_LOSS, 2 * losses[losses.length >> 1])) || 0;
    });
    const top = 1.05 * Math.max(...tops, 0) || GUESSING_LOSS;
    return { ticks: ticksTo(top, 6), label: String, height: (loss) => Math.min(loss / top, 2) };
  },
};

// Stretched towards 100%, where the differences between good networks lie.
const stretched = (share) => Math.log(1.005 / (1.005 - share));

export const ACCURACY = {
  name: "accuracy",
  format: (share) => score(share, 1),
  axis: () => ({
    ticks: [0, 0.5, 0.8, 0.9, 0.95, 0.99, 1],
    label: (share) => score(share, 0),
    height: (share) => stretched(share) / stretched(1),
  }),
};

export class Chart {
  #shown = { runs: [] };
  #imagesAt = () => 0;

  /** `onPoint(images)`: the visitor pointed at that place along the run. */
  constructor(root, measure, onPoint) {
    Object.assign(this, { root, measure, surface: $("svg", root) });
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.#draw();
    }).observe(this.surface);
    const point = (event) =>
      onPoint(this.#imagesAt(event.clientX - this.surface.getBoundingClientRect().left));
    this.surface.addEventListener("click", point);
    this.surface.addEventListener("pointermove", (event) => event.buttons && point(event));
  }

  /** `chosen` is one of `runs`, and `frame` one of its frames. Either may be missing. */
  show(runs, chosen, frame) {
    this.#shown = { runs, chosen, frame };
    for (const part of PARTS) {
      const value = frame?.[`${part}_${this.measure.name}`];
      $(`.${part} b`, this.root).textContent = value === undefined ? "" : this.measure.format(value);
    }
    this.#draw();
  }

  #draw() {
    if (!this.size?.width) return;
    const { runs, chosen, frame } = this.#shown;
    const { left, top } = MARGIN;
    const [right, bottom] = [this.size.width - MARGIN.right, this.size.height - MARGIN.bottom];
    const longest = chosen?.length ? COMPARABLE * chosen.length : Infinity;
    const length =
      Math.max(0, ...runs.map((run) => run.length).filter((own) => own <= longest)) || EMPTY_LENGTH;
    const axis = this.measure.axis(runs);
    const x = (images) => left + ((right - left) * images) / length;
    const y = (value) => bottom - (bottom - top) * axis.height(value);
    this.#imagesAt = (place) => ((place - left) / (right - left)) * length;

    const marks = [
      ...axis.ticks.flatMap((tick) => [
        svg("path", { class: "rule", d: `M${left} ${y(tick)}H${right}` }),
        text(axis.label(tick), left - 6, y(tick) + 4, "end"),
      ]),
      ...ticksTo(length, 6).map((tick) => text(compact(tick), x(tick), bottom + 15, "middle")),
    ];
    if (frame) marks.push(svg("path", { class: "moment", d: `M${x(frame.images)} ${top}V${bottom}` }));

    // An inner <svg> clips whatever runs off the chart. The chosen run goes on top.
    const box = { x: 0, y: 0, width: right + 5, height: bottom + 5 };
    const plot = svg("svg", box);
    for (const run of [...runs].sort((a, b) => (a === chosen) - (b === chosen))) {
      const curves = svg("g", { class: run === chosen ? "curves chosen" : "curves" });
      curves.style.color = run.colour;
      for (const part of PARTS) {
        const key = `${part}_${this.measure.name}`;
        const points = pointsOf(run, key).map(
          (each) => `${x(each.images).toFixed(1)},${y(each[key]).toFixed(1)}`,
        );
        curves.append(svg("polyline", { class: part, points: points.join(" ") }));
        if (run !== chosen || !(frame && key in frame)) continue;
        curves.append(svg("circle", { class: part, cx: x(frame.images), cy: y(frame[key]), r: 3.5 }));
      }
      plot.append(curves);
    }
    this.surface.replaceChildren(...marks, plot);
  }
}

function text(words, x, y, anchor) {
  const element = svg("text", { x, y, "text-anchor": anchor });
  element.textContent = words;
  return element;
}
