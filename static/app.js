// Starts the page, and sends images to whichever view is showing.

import { $, $$ } from "./common/dom.js";
import { watchForImages } from "./common/images.js";
import { watchKeys } from "./common/keys.js";
import { DigitView } from "./views/digit.js";
import { NumberView } from "./views/number.js";

const views = {
  number: new NumberView($("#number-view")),
  digit: new DigitView($("#digit-view"), (content) => {
    location.hash = "number";
    showView();
    views.number.pad.load(content);
  }),
};

const viewName = () => (location.hash === "#number" ? "number" : "digit");

function showView() {
  for (const [name, view] of Object.entries(views)) view.root.hidden = name !== viewName();
  for (const link of $$("nav a")) link.ariaCurrent = link.hash === `#${viewName()}` ? "page" : null;
}

addEventListener("hashchange", showView);
showView();
watchForImages((file) => views[viewName()].pad.load({ file }));
watchKeys();
