// All that is known of one function.
import { button, byId, html } from "../../../sdk/views/web/elements.js";
import {
  countOf,
  countText,
  figureText,
  shareText,
  timeText,
} from "../../../sdk/views/web/figures.js";
import { histogram } from "./histogram.js";
import { barStyle, fact, nameElement, note, UNWOUND } from "./parts.js";

/** @import {Unit} from "../../../sdk/views/web/figures.js" */
/** @import {Name} from "../../../sdk/views/web/names.js" */
/** @import {Edge, Row, View} from "./view.js" */

const FIRST_EDGES = 6;

export class Details {
  #element = byId("details");
  #unit;
  #onChoose;

  /**
   * @param {Unit} unit
   * @param {(name: Name) => void} onChoose told of the caller or callee that the user picks
   */
  constructor(unit, onChoose) {
    this.#unit = unit;
    this.#onChoose = onChoose;
  }

  /**
   * @param {View} view
   * @param {Name | undefined} name
   */
  show(view, name) {
    const row = view.rows.find((candidate) => candidate.name === name);
    const hadFocus = this.#element.contains(document.activeElement);
    this.#element.replaceChildren(
      html("h2", { title: name?.label ?? "" }, name?.label ?? "No calls"),
      ...(name && name.full !== name.label ? [html("code", { tabindex: 0 }, name.full)] : []),
      ...(row ? this.#describe(view, row) : name ? [note("It is too small to be listed.")] : []),
    );
    this.#element.scrollTop = 0;
    if (hadFocus) this.#element.focus({ preventScroll: true });
  }

  /** On a narrow screen the details are not beside the table. */
  reveal() {
    if (getComputedStyle(this.#element).position !== "sticky") this.#element.scrollIntoView();
  }

  /** @param {number} amount */
  #amount(amount) {
    return figureText(this.#unit, amount);
  }

  /**
   * @param {View} view
   * @param {Row} row
   */
  #describe(view, row) {
    const amounts = Object.entries({ Self: row.self, Total: row.total }).map(([term, amount]) =>
      fact(term, this.#amount(amount), html("small", {}, shareText(amount, view.total))),
    );
    const calls = this.#unit.sampled ? [] : [fact("Calls", countText(row.count))];
    return [
      html("dl", {}, ...amounts, ...calls),
      ...this.#latency(row),
      ...this.#edges("Callers", row, row.callers),
      ...this.#edges("Callees", row, row.callees),
    ];
  }

  /** @param {Row} row */
  #latency({ latency, open, unwound }) {
    const caveat = `In the totals, but with no latency: ${countOf(open, "unfinished call")}.`;
    const notes = open ? [note(caveat)] : [];
    if (unwound) notes.push(note(`Unwound: ${countOf(unwound, "call")} that ${UNWOUND}.`));
    if (!latency) return notes;
    const { min, median, p90, p99, p999, max } = latency;
    const figures = Object.entries({ Min: min, Median: median, p90, p99, "p99.9": p999, Max: max });
    return [
      html("h3", {}, "Latency"),
      histogram(this.#unit, latency),
      html("dl", {}, ...figures.map(([term, ticks]) => fact(term, timeText(this.#unit, ticks)))),
      ...notes,
    ];
  }

  /**
   * @param {string} heading
   * @param {Row} row
   * @param {Row["callers"]} edges
   */
  #edges(heading, row, { count, listed }) {
    if (!count) return [];
    const items = listed.map((edge) => this.#edge(row, edge));
    const list = html("ul", { "aria-label": heading }, ...items.slice(0, FIRST_EDGES));
    const showRest = () => {
      more.remove();
      list.append(...items.slice(FIRST_EDGES));
      items[FIRST_EDGES].querySelector("button")?.focus();
    };
    const more = button(showRest, { class: "link" }, `Show ${items.length - FIRST_EDGES} more`);
    const unlisted = count - listed.length;
    const overlap = listed.reduce((sum, edge) => sum + edge.total, 0) > row.total;
    const remark = html("span", { class: "note" }, overlap ? "in a recursion, these overlap" : "");
    return [
      html("h3", {}, heading, remark),
      list,
      ...(items.length > FIRST_EDGES ? [more] : []),
      ...(unlisted ? [note(`${countText(unlisted)} too small to list`)] : []),
    ];
  }

  /**
   * @param {Row} row
   * @param {Edge} edge
   */
  #edge(row, { other, count, total }) {
    const who = other
      ? button(() => this.#onChoose(other.name), { class: "link" }, nameElement(other, row))
      : html("span", { class: "note" }, "none: it starts the stack");
    const calls = this.#unit.sampled ? shareText(total, row.total) : `${countText(count)}×`;
    return html(
      "li",
      { class: "bar", style: barStyle(total, row.total) },
      who,
      html("span", { class: "note" }, calls),
      html("span", { class: "amount" }, this.#amount(total)),
    );
  }
}
