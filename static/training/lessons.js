// Three lessons. Each is a pair of runs that differ in one thing, and two sentences.

import { $, html, press } from "../common/dom.js";
import { score } from "./run.js";

// One hidden layer, plain gradient descent and no label smoothing, which would hide overfitting.
const PLAIN = { recipe: "sigmoid", activation: "relu", loss: "cross-entropy" };
const ONE_EPOCH = { ...PLAIN, batch_size: 64, epochs: 1 };
const FEW_IMAGES = { ...PLAIN, optimiser: "adam", limit: 500, batch_size: 50, epochs: 80 };

const LESSONS = [
  {
    title: "Too high a rate",
    text:
      "The learning rate is the size of each step downhill, and a step that is too long lands further " +
      "up the other side. At 1.5 the loss keeps bouncing and neurons die, while at 0.2 the same network settles.",
    runs: { "rate 1.5": { ...ONE_EPOCH, rate: 1.5 }, "rate 0.2": { ...ONE_EPOCH, rate: 0.2 } },
    outcome: ({ end }) => `${score(end.accuracy, 0)} right`,
  },
  {
    title: "Overfitting",
    text:
      "Given only 500 images the network learns them by heart, so its training loss falls to nothing " +
      "while its loss on unseen digits climbs. The cure is more variety: warp the same 500 afresh in " +
      "each epoch, and it has to learn their shapes.",
    runs: { "500 images": FEW_IMAGES, "500 images, warped": { ...FEW_IMAGES, augment: true } },
    outcome: ({ end, frames }) =>
      `${score(frames.at(-1).training_accuracy, 0)} in training, ${score(end.accuracy, 0)} in the test`,
  },
  {
    title: "A shifted digit",
    text:
      "A dense neuron has a weight for each place in the picture, so a digit moved by three pixels is " +
      "new to it. A convolution slides the same small filter over every place, so a network of the same " +
      "size copes far better: try the Shift slider on each.",
    runs: {
      dense: { recipe: "quick", convolutions: "none", hidden: [100] },
      convolutional: { recipe: "quick" },
    },
    shift: 3, // as in the server's `shifted_accuracy`
    outcome: ({ end }) => `${score(end.accuracy, 0)} right, ${score(end.shifted_accuracy, 0)} if shifted`,
  },
];

export class Lessons {
  #open = null;

  constructor(onChoose) {
    this.card = $("#lesson");
    this.buttons = LESSONS.map((lesson) => {
      const button = html("button", "button", lesson.title);
      button.addEventListener("click", () => onChoose(lesson));
      return button;
    });
    $("#lessons").append(...this.buttons);
    this.open(null);
  }

  /** Show a lesson's words, or none. */
  open(lesson) {
    this.#open = lesson;
    press(this.buttons, LESSONS.indexOf(lesson));
    this.card.hidden = !lesson;
    $("p", this.card).textContent = lesson?.text ?? "";
    $("ul", this.card).replaceChildren();
  }

  /** Say how one of the open lesson's runs came out. The figures are its own. */
  report(run) {
    const outcome = run.state === "finished" ? this.#open.outcome(run) : run.state;
    const item = html("li", "", html("b", "", run.title), ` ${outcome}`);
    item.style.setProperty("--run", run.colour);
    $("ul", this.card).append(item);
  }
}
