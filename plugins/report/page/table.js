// The table of functions.
import { button, byId, html } from "../../../sdk/views/web/elements.js";
import {
  amountText,
  countOf,
  countText,
  figureText,
  shareText,
} from "../../../sdk/views/web/figures.js";
import { barStyle, nameElement } from "./parts.js";

/** @import {Unit} from "../../../sdk/views/web/figures.js" */
/** @import {Matches, Name} from "../../../sdk/views/web/names.js" */
/** @import {Row, View} from "./view.js" */

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {string} meaning
 * @property {"name" | "module" | "amount" | "count" | "latency"} kind
 * @property {(row: Row) => number | undefined} [figure]
 */

const FIRST_ROWS = 20;
const MORE_ROWS = 200;

/** @type {Column[]} */
const COLUMNS = [
  { heading: "Function", kind: "name", meaning: "Without template arguments and parameters" },
  { heading: "Module", kind: "module", meaning: "The program or library that has it" },
  { heading: "Self", kind: "amount", meaning: "In the function itself", figure: (row) => row.self },
  {
    heading: "Total",
    kind: "amount",
    meaning: "With all that it called; recursion counts once",
    figure: (row) => row.total,
  },
  { heading: "Calls", kind: "count", meaning: "How often it ran", figure: (row) => row.count },
  {
    heading: "Median",
    kind: "latency",
    meaning: "The duration of the middle call",
    figure: (row) => row.latency?.median,
  },
  {
    heading: "p99",
    kind: "latency",
    meaning: "One call in a hundred took longer",
    figure: (row) => row.latency?.p99,
  },
  {
    heading: "Max",
    kind: "latency",
    meaning: "The longest call",
    figure: (row) => row.latency?.max,
  },
];

export class FunctionTable {
  /** @type {Matches} */
  #matches = null;
  /** @type {Name | undefined} */
  #marked;
  /** @type {Map<Name, HTMLElement>} */
  #lines = new Map();
  #sortedBy = COLUMNS[2];
  #isReversed = false;
  #limit = FIRST_ROWS;
  #view;
  #unit;
  #onChoose;
  #headings;

  /**
   * @param {View} view
   * @param {Unit} unit
   * @param {(name: Name) => void} onChoose
   */
  constructor(view, unit, onChoose) {
    this.#view = view;
    this.#unit = unit;
    this.#onChoose = onChoose;
    const hasLatency = view.rows.some((row) => row.latency);
    const module = unit.sampled && view.rows.some((row) => row.name.module);
    const known = { name: true, module, amount: true, count: !unit.sampled, latency: hasLatency };
    const columns = COLUMNS.filter((column) => known[column.kind]);
    this.#headings = new Map(columns.map((column) => [column, this.#heading(column)]));
    byId("columns").append(html("tr", {}, ...this.#headings.values()));
    byId("more").addEventListener("click", () => {
      const shown = this.#limit;
      this.#limit += MORE_ROWS;
      this.#draw();
      [...this.#lines.values()][shown]?.querySelector("button")?.focus();
    });
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    this.#draw();
  }

  /** @param {Matches} matches */
  filter(matches) {
    this.#matches = matches;
    this.#limit = FIRST_ROWS;
    this.#draw();
  }

  /** @param {Name} name */
  mark(name) {
    this.#marked = name;
    for (const [other, line] of this.#lines) line.ariaCurrent = other === name ? "true" : null;
  }

  /** @param {Column} column */
  #heading(column) {
    const sort = () => {
      this.#isReversed = this.#sortedBy === column && !this.#isReversed;
      this.#sortedBy = column;
      this.#draw();
    };
    const control = button(sort, { class: "link", title: column.meaning }, column.heading);
    return html("th", { scope: "col", class: column.kind }, control);
  }

  /** Names ascend and figures descend. Rows without the figure come last either way. */
  #sortedRows() {
    const { figure, kind } = this.#sortedBy;
    const text = kind === "module" ? "module" : "label";
    const direction = this.#isReversed ? -1 : 1;
    const rows = this.#view.rows.filter((row) => this.#matches?.has(row.name) ?? true);
    return rows.sort((left, right) => {
      if (!figure) return direction * left.name[text].localeCompare(right.name[text], "en");
      const missing = -direction * Number.MAX_VALUE;
      return direction * ((figure(right) ?? missing) - (figure(left) ?? missing));
    });
  }

  #draw() {
    const rows = this.#sortedRows();
    this.#lines = new Map(rows.slice(0, this.#limit).map((row) => [row.name, this.#line(row)]));
    byId("rows").replaceChildren(...this.#lines.values());
    if (this.#marked) this.mark(this.#marked);
    const descends = !this.#sortedBy.figure === this.#isReversed;
    const order = descends ? "descending" : "ascending";
    for (const [column, heading] of this.#headings)
      heading.ariaSort = column === this.#sortedBy ? order : null;
    byId("more").hidden = rows.length <= this.#limit;
    const shown = `${countText(this.#lines.size)} of ${countText(rows.length)}`;
    byId("function-count").textContent = this.#matches ? `${shown} that match` : shown;
    const { functions, self } = this.#view.unlisted;
    byId("unlisted").textContent = functions
      ? `Not listed: ${countOf(functions, "smaller function")}, with ` +
        `${amountText(this.#unit, self)} (${shareText(self, this.#view.total)}) of their own.`
      : "";
  }

  /** @param {Row} row */
  #line(row) {
    const line = html("tr", {}, ...[...this.#headings.keys()].map((key) => this.#cell(key, row)));
    line.addEventListener("click", () => this.#onChoose(row.name));
    return line;
  }

  /**
   * @param {Column} column
   * @param {Row} row
   */
  #cell({ kind, figure }, row) {
    if (kind === "module") return html("td", { class: kind }, row.name.module);
    if (!figure) {
      const control = html("button", { type: "button", class: "link" }, nameElement(row));
      return html("th", { scope: "row" }, control);
    }
    const value = figure(row);
    if (value === undefined) return html("td", { class: kind }, "–");
    const text = kind === "count" ? countText(value) : figureText(this.#unit, value);
    if (kind !== "amount") return html("td", { class: kind }, text);
    const total = this.#view.total;
    const share = html("span", { class: "bar", style: barStyle(value, total) });
    share.append(shareText(value, total));
    return html("td", { class: kind }, text, share);
  }
}
