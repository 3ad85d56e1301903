// All that is known of one function.
import { button, byId, html } from "../elements.js";
import { countOf, countText, figureText, shareText, timeText } from "../figures.js";
import { inGroups, readCall } from "./data.js";
import { heatMap, joinCells, readCells } from "./heat.js";
import { histogram } from "./histogram.js";
import { barStyle, fact, nameElement, note, oneTabStop, placeText, UNWOUND } from "./parts.js";
import { describeTails } from "./tails.js";
import { readLatency } from "./view.js";

/** @import {Unit} from "../figures.js" */
/** @import {Name} from "../names.js" */
/** @import {Call, Study} from "./data.js" */
/** @import {Edge, Row, View} from "./view.js" */

/**
 * @typedef {object} Subject
 * @property {View} view
 * @property {Name | undefined} name
 * @property {Name | undefined} earlier the function that Back leads to
 * @property {Study | null} study
 * @property {boolean} isStudyWider it is of all threads, and the view of one
 * @property {string} remark on why there is no study
 */

const FIRST_ITEMS = 5;

/**
 * @param {string} heading
 * @param {HTMLElement[]} items
 * @param {string} remark
 */
function shortList(heading, items, remark) {
  const list = html("ul", { "aria-label": heading }, ...items.slice(0, FIRST_ITEMS));
  const showRest = () => {
    more.remove();
    list.append(...items.slice(FIRST_ITEMS));
    items[FIRST_ITEMS].querySelector("button")?.focus();
  };
  const more = button(showRest, { class: "link more" }, `Show ${items.length - FIRST_ITEMS} more`);
  const title = html("h3", {}, heading, html("span", { class: "note" }, remark));
  return [title, list, ...(items.length > FIRST_ITEMS ? [more] : [])];
}

/**
 * The latency of a study's calls, and the longest call in each bucket.
 * @param {Study} study
 * @param {Call[]} ranks
 */
function studiedLatency(study, ranks) {
  const byBucket = joinCells(readCells(study), (cell) => cell.bucket);
  const [first, last] = [Math.min(...byBucket.keys()), Math.max(...byBucket.keys())];
  const cells = Array.from({ length: last - first + 1 }, (_, at) => byBucket.get(first + at));
  const counts = cells.map((cell) => cell?.count ?? 0);
  const latency = readLatency([...ranks.map((call) => call.duration), first, ...counts]);
  return { latency, longest: cells.map((cell) => cell?.call) };
}

export class Details {
  #element = byId("details");
  /** @type {Name | undefined} */
  #shown;
  #unit;
  #names;
  #actions;

  /**
   * @param {Unit} unit
   * @param {Name[]} names
   * @param {{choose: (name: Name) => void, goTo: (call: Call) => void,
   *   threadOf: (call: Call) => string}} actions
   */
  constructor(unit, names, actions) {
    this.#names = names;
    this.#unit = unit;
    this.#actions = actions;
  }

  /** @param {Subject} subject */
  show(subject) {
    const { view, name, earlier, study } = subject;
    const row = view.rows.find((candidate) => candidate.name === name);
    const hadFocus = this.#element.contains(document.activeElement);
    const back = earlier && earlier !== name && `← ${earlier.label}`;
    const absence = view.unlisted.functions ? "It is too small to be listed" : "It has no calls";
    this.#element.replaceChildren(
      ...(back ? [button(() => history.back(), { class: "link back" }, back)] : []),
      html("h2", { title: name?.label ?? "" }, name?.label ?? "No calls"),
      ...(name && name.full !== name.label ? [html("code", {}, name.full)] : []),
      ...(study?.place ? [note(placeText(study.place))] : []),
      ...(row ? [this.#amounts(view, row)] : name ? [note(`${absence} here.`)] : []),
      ...this.#latency(row, subject.isStudyWider ? null : study),
      ...(study ? this.#study(study, subject.isStudyWider ? "all threads" : "") : []),
      ...(subject.remark && row?.max !== undefined ? [note(subject.remark)] : []),
      ...(row ? this.#edges("Callers", row, row.callers) : []),
      ...(row ? this.#edges("Callees", row, row.callees) : []),
    );
    if (name !== this.#shown) this.#element.scrollTop = 0;
    this.#shown = name;
    if (hadFocus) this.#element.focus({ preventScroll: true });
  }

  /** On a narrow screen the details are not beside the table. */
  reveal() {
    if (getComputedStyle(this.#element).position !== "sticky") this.#element.scrollIntoView();
  }

  /**
   * @param {View} view
   * @param {Row} row
   */
  #amounts(view, row) {
    const amounts = Object.entries({ Self: row.self, Total: row.total }).map(([term, amount]) => {
      const share = html("small", {}, shareText(amount, view.total));
      return fact(term, figureText(this.#unit, amount), share);
    });
    const calls = this.#unit.sampled ? [] : [fact("Calls", countText(row.count))];
    return html("dl", {}, ...amounts, ...calls);
  }

  /**
   * @param {Row | undefined} row
   * @param {Study | null} study
   */
  #latency(row, study) {
    const { open = 0, unwound = 0 } = row ?? {};
    const caveat = `In the totals, but with no latency: ${countOf(open, "unfinished call")}.`;
    const notes = open ? [note(caveat)] : [];
    if (unwound) notes.push(note(`Unwound: ${countOf(unwound, "call")} that ${UNWOUND}.`));
    const ranks = inGroups(study?.ranks ?? [], 5).map(readCall);
    const { latency, longest } =
      study && ranks.length ? studiedLatency(study, ranks) : { latency: row?.latency, longest: [] };
    if (!latency) return notes;
    const { min, median, p90, p99, p999, max } = latency;
    const figures = Object.entries({ Min: min, Median: median, p90, p99, "p99.9": p999, Max: max });
    const facts = figures.map(([term, ticks], index) => {
      const text = timeText(this.#unit, ticks);
      const attributes = { class: "link call", title: `Go to the call at ${term}` };
      const goTo = () => this.#actions.goTo(ranks[index]);
      return fact(term, ranks.length ? button(goTo, attributes, text) : text);
    });
    return [
      html("h3", {}, "Latency"),
      histogram(this.#unit, latency, longest, this.#actions.goTo),
      oneTabStop(html("dl", { id: "percentiles" }, ...facts)),
      ...notes,
    ];
  }

  /**
   * @param {Study} study
   * @param {string} remark
   */
  #study(study, remark) {
    if (study.lines?.length) return this.#lines(study.lines, study.lineCount ?? 0);
    if (!study.slowest) return [];
    const slowest = inGroups(study.slowest, 5).map(readCall);
    const items = slowest.map((call) => {
      const goTo = () => this.#actions.goTo(call);
      return html(
        "li",
        { class: "bar", style: barStyle(call.duration, slowest[0].duration) },
        button(goTo, { class: "link call" }, timeText(this.#unit, call.duration)),
        html("span", { class: "note" }, this.#actions.threadOf(call)),
        html("span", { class: "amount note" }, `at ${timeText(this.#unit, call.start)}`),
      );
    });
    const list = shortList("Slowest calls", items, remark);
    oneTabStop(list[1]);
    return [
      html("h3", {}, "Over time", html("span", { class: "note" }, remark)),
      heatMap(this.#unit, study, this.#actions.goTo),
      ...describeTails(this.#unit, this.#names, study.tails ?? null),
      ...list,
    ];
  }

  /**
   * @param {NonNullable<Study["lines"]>} lines
   * @param {number} count
   */
  #lines(lines, count) {
    const most = Math.max(...lines.map(([, , self]) => self));
    const items = lines.map(([file, line, self, total, text]) => {
      const title = `${file}:${line}\nWith what it calls: ${figureText(this.#unit, total)}`;
      const source = html("span", { class: "source" }, html("small", {}, placeText([file, line])));
      source.append(text.trim());
      const amount = html("span", { class: "amount" }, figureText(this.#unit, self));
      return html("li", { class: "bar", style: barStyle(self, most), title }, source, amount);
    });
    const shown = count > lines.length ? `; ${lines.length} of ${countText(count)}` : "";
    return shortList("Hot lines", items, `self, in the whole run${shown}`);
  }

  /**
   * @param {string} heading
   * @param {Row} row
   * @param {Row["callers"]} edges
   */
  #edges(heading, row, { count, listed }) {
    if (!count) return [];
    const items = listed.map((edge) => this.#edge(row, edge));
    const unlisted = count - listed.length;
    const overlap = listed.reduce((sum, edge) => sum + edge.total, 0) > row.total;
    return [
      ...shortList(heading, items, overlap ? "in a recursion, these overlap" : ""),
      ...(unlisted ? [note(`${countText(unlisted)} too small to list`)] : []),
    ];
  }

  /**
   * @param {Row} row
   * @param {Edge} edge
   */
  #edge(row, { other, count, total }) {
    const who = other
      ? button(() => this.#actions.choose(other.name), { class: "link" }, nameElement(other, row))
      : html("span", { class: "note" }, "none: it starts the stack");
    const calls = this.#unit.sampled ? shareText(total, row.total) : `${countText(count)}×`;
    return html(
      "li",
      { class: "bar", style: barStyle(total, row.total) },
      who,
      html("span", { class: "note" }, calls),
      html("span", { class: "amount" }, figureText(this.#unit, total)),
    );
  }
}
