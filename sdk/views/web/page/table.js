// The table of functions. In the place, `sort` is its order and `rows` how many it shows.
import { button, byId, html } from "../elements.js";
import { amountText, countOf, countText, figureText, shareText } from "../figures.js";
import { MATCH } from "../search.js";
import { barStyle, nameElement, oneTabStop, setTabStop } from "./parts.js";

/** @import {Unit} from "../figures.js" */
/** @import {Name} from "../names.js" */
/** @import {Place} from "../place.js" */
/** @import {Matcher} from "../search.js" */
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
  { heading: "Max", kind: "latency", meaning: "The longest call", figure: (row) => row.max },
];

const DEFAULT_ORDER = "Self";

/**
 * Names ascend and figures descend. Rows without the figure come last either way.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} direction
 */
function sortRows(rows, { figure, kind }, direction) {
  const text = kind === "module" ? "module" : "label";
  const missing = -direction * Number.MAX_VALUE;
  return rows.sort((left, right) => {
    if (!figure) return direction * left.name[text].localeCompare(right.name[text], "en");
    return direction * ((figure(right) ?? missing) - (figure(left) ?? missing));
  });
}

/**
 * @param {number} shown
 * @param {Row[]} rows
 * @param {Matcher} matcher
 */
function rowCountText(shown, rows, matcher) {
  const count = `${countText(shown)} of ${countText(rows.length)}`;
  const hidden = rows.filter((row) => matcher?.(row.name) === MATCH.inFullName).length;
  const remark = hidden ? `, ${countText(hidden)} only in the full name` : "";
  return matcher ? `${count} that match${remark}` : count;
}

export class FunctionTable {
  /** @type {Name | undefined} */
  #marked;
  /** @type {Map<Name, HTMLElement>} */
  #lines = new Map();
  /** @type {{view?: View, matcher?: Matcher, order?: string, limit?: number}} */
  #shown = {};
  #body = oneTabStop(byId("rows"));
  #place;
  #unit;
  #onChoose;
  #headings;

  /**
   * @param {Place} place
   * @param {Unit} unit
   * @param {(name: Name) => void} onChoose
   */
  constructor(place, unit, onChoose) {
    this.#place = place;
    this.#unit = unit;
    this.#onChoose = onChoose;
    this.#headings = new Map(COLUMNS.map((column) => [column, this.#heading(column)]));
    byId("more").addEventListener("click", () => {
      const shown = this.#lines.size;
      place.adjust({ rows: String(shown + MORE_ROWS) });
      [...this.#lines.values()][shown]?.querySelector("button")?.focus();
    });
  }

  /**
   * @param {View} view
   * @param {Matcher} matcher
   */
  show(view, matcher) {
    const order = this.#place.get("sort") || DEFAULT_ORDER;
    const limit = Math.max(Number(this.#place.get("rows")) || 0, FIRST_ROWS);
    const old = this.#shown;
    if (view === old.view && matcher === old.matcher && order === old.order && limit === old.limit)
      return;
    this.#shown = { view, matcher, order, limit };
    const columns = COLUMNS.filter((column) => this.#isKnown(column, view));
    if (view !== old.view)
      byId("columns").replaceChildren(
        html("tr", {}, ...columns.map((column) => this.#headings.get(column) ?? "")),
      );
    const sortedBy =
      columns.find(({ heading }) => heading === order.replace("-", "")) ?? COLUMNS[2];
    const isReversed = order.startsWith("-");
    const direction = !sortedBy.figure === isReversed ? "descending" : "ascending";
    for (const [column, heading] of this.#headings)
      heading.ariaSort = column === sortedBy ? direction : null;
    const rows = view.rows.filter((row) => matcher?.(row.name) !== MATCH.none);
    const first = sortRows(rows, sortedBy, isReversed ? -1 : 1).slice(0, limit);
    this.#lines = new Map(first.map((row) => [row.name, this.#line(row, columns)]));
    this.#body.replaceChildren(...this.#lines.values());
    this.#markLines();
    byId("more").hidden = rows.length <= limit;
    byId("function-count").textContent = rowCountText(first.length, rows, matcher);
    const { functions, self } = view.unlisted;
    byId("unlisted").textContent = functions
      ? `Not listed: ${countOf(functions, "smaller function")}, with ` +
        `${amountText(this.#unit, self)} (${shareText(self, view.total)}) of their own.`
      : "";
  }

  /** @param {Name | undefined} name */
  mark(name) {
    if (name === this.#marked) return;
    this.#marked = name;
    this.#markLines();
  }

  /** Whether the user has scrolled to it, or past it. */
  get isReached() {
    return byId("functions").getBoundingClientRect().top < innerHeight / 2;
  }

  revealFirstRows() {
    byId("functions").firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  #markLines() {
    for (const [name, line] of this.#lines)
      line.ariaCurrent = name === this.#marked ? "true" : null;
    const line = (this.#marked && this.#lines.get(this.#marked)) ?? this.#body;
    setTabStop(this.#body, line.querySelector("button"));
  }

  /**
   * @param {Column} column
   * @param {View} view
   */
  #isKnown({ kind, figure }, { rows }) {
    if (kind === "module") return this.#unit.sampled && rows.some((row) => row.name.module);
    if (kind === "latency") return rows.some((row) => figure?.(row) !== undefined);
    return kind !== "count" || !this.#unit.sampled;
  }

  /** @param {Column} column */
  #heading({ heading, meaning, kind }) {
    const sort = () => {
      const order = this.#shown.order === heading ? `-${heading}` : heading;
      this.#place.go({ sort: order === DEFAULT_ORDER ? "" : order });
    };
    const control = button(sort, { class: "link", title: meaning }, heading);
    return html("th", { scope: "col", class: kind }, control);
  }

  /**
   * @param {Row} row
   * @param {Column[]} columns
   */
  #line(row, columns) {
    const line = html("tr", {}, ...columns.map((column) => this.#cell(column, row)));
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
    const total = this.#shown.view?.total ?? 0;
    const share = html("span", { class: "bar", style: barStyle(value, total) });
    share.append(shareText(value, total));
    return html("td", { class: kind }, text, share);
  }
}
