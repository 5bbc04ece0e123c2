// The Table view: photos and documents in, each ruled table as a grid beside its picture.

import { Bench } from "../checking/bench.js";
import { readTables } from "../checking/readers.js";
import { $ } from "../common/dom.js";
import { count } from "../common/words.js";
import { TABLES } from "../saving/formats.js";

export class TableView extends Bench {
  /** `carryOver({file})` hands a file to the Number view. */
  constructor(root, carryOver) {
    super(root, {
      name: "table",
      read: readTables,
      format: TABLES,
      invitation: "",
      nothing: "No ruled table was found on this page.",
      field: "cell",
      found({ tables }) {
        if (tables.length > 1) return count(tables.length, "table");
        return `${count(tables[0].rows.length, "row")} by ${count(tables[0].rows[0].length, "column")}`;
      },
    });
    this.hint = $(".no-table", root);
    $("button", this.hint).addEventListener("click", () => carryOver({ file: this.stack.current.file }));
    this.start();
  }

  render() {
    super.render();
    const { current, fields } = this.stack;
    this.hint.hidden = !current?.isRead || current.fields.length > 0;
    // With nothing left in doubt, the workbook is the next step.
    this.exits.excel.classList.toggle("primary", !fields.some((field) => field.state === "unsure"));
  }
}
