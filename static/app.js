// Starts the page, and sends files to whichever view is showing.

import { $, $$ } from "./common/dom.js";
import { watchForFiles } from "./common/files.js";
import { watchKeys } from "./common/keys.js";
import { TrainView } from "./training/entry.js";
import { DigitView } from "./views/digit.js";
import { NumberView } from "./views/number.js";
import { TableView } from "./views/table.js";

function readAsNumber(content) {
  location.hash = "number";
  showView();
  views.number.load(content);
}

const views = {
  digit: new DigitView($("#digit-view"), readAsNumber),
  number: new NumberView($("#number-view")),
  table: new TableView($("#table-view"), readAsNumber),
  train: new TrainView($("#train-view"), (files) => views.digit.open(files)),
};

const viewName = () => Object.keys(views).find((name) => location.hash === `#${name}`) ?? "digit";

function showView() {
  for (const [name, view] of Object.entries(views)) view.root.hidden = name !== viewName();
  for (const link of $$("nav a")) link.ariaCurrent = link.hash === `#${viewName()}` ? "page" : null;
}

addEventListener("hashchange", showView);
showView();
watchForFiles((files) => views[viewName()].open(files));
watchKeys();
