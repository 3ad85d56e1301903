// The summary at the top, and the trace's health as page_health.c writes it.
import { byId, html } from "../elements.js";
import { countOf, countText, figureText, timeText } from "../figures.js";
import { fact, note } from "./parts.js";

/** @import {Caption} from "../elements.js" */
/** @import {Unit} from "../figures.js" */
/** @import {View} from "./view.js" */

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {string} format
 * @property {string} [event] what was sampled
 * @property {number} records
 * @property {number} samples
 * @property {number} frequency
 */

/**
 * @typedef {{count: number, description: string, input?: string, isPacked?: boolean,
 *   place?: string}} Repair
 */

/**
 * @typedef {object} Health
 * @property {boolean} isFiltered
 * @property {number} frequency
 * @property {number} span
 * @property {number} inputCount
 * @property {Input[]} inputs
 * @property {Repair[]} repairs
 */

/** @param {Input} input */
function inputItem({ name, format, event, records, samples, frequency }) {
  const facts = [format];
  if (records) facts.push(countOf(records, "record"));
  if (samples) facts.push(countOf(samples, "sample"));
  else facts.push(frequency ? `${countText(frequency)} ticks a second` : "clock unknown");
  if (event) facts.push(event);
  const remark = html("span", { class: "note" }, facts.join(" · "));
  return html("li", {}, html("b", {}, name), " ", remark);
}

/** @param {Repair} repair */
function repairItem({ count, description, input, isPacked, place }) {
  const where = place ? `(first at ${place} of ${input}${isPacked ? ", once unpacked" : ""})` : "";
  const amount = html("b", { class: "bad" }, countText(count));
  return html("li", {}, `${description}: `, amount, " ", html("span", { class: "note" }, where));
}

/** @param {Health} health */
export function showHealth({ inputs, inputCount, repairs }) {
  const section = byId("health");
  section.append(html("ul", {}, ...inputs.map(inputItem)));
  if (inputCount > inputs.length)
    section.append(note(`and ${countOf(inputCount - inputs.length, "more input")}`));
  if (!repairs.length) {
    section.append(html("p", {}, "Nothing had to be repaired."));
    return;
  }
  section.append(html("ul", { id: "repairs" }, ...repairs.map(repairItem)));
}

/**
 * @param {Health} health
 * @param {Caption} caption
 */
function verdict({ repairs, isFiltered }, caption) {
  const hasWarnings = caption.some(({ kind }) => kind === "warning");
  const doubt = repairs.length ? "Repaired" : hasWarnings ? "Warnings" : "";
  const text = [doubt, isFiltered ? "Filtered" : ""].filter(Boolean).join(", ");
  return html("span", { class: text ? "bad" : "good" }, text || "Intact");
}

/**
 * @param {{health: Health, unit: Unit, caption: Caption}} run
 * @param {View} view
 * @param {number} threads
 */
export function showSummary({ health, unit, caption }, view, threads) {
  const calls = view.rows.reduce((sum, row) => sum + row.count, view.unlisted.count);
  const total = figureText(unit, view.total);
  const weight = unit.metric === "samples" ? [] : [fact(unit.metric ?? "", total)];
  const amounts = unit.sampled
    ? [fact("Samples", countText(view.roots)), ...weight]
    : [fact("Time in calls", total), fact("Calls", countText(calls))];
  // Between inputs lies time that nothing recorded.
  const hasSpan = health.span > 0 && health.inputCount === 1;
  byId("summary").replaceChildren(
    ...(hasSpan ? [fact("Recording", timeText(health, health.span))] : []),
    ...amounts,
    fact("Functions", countText(view.rows.length + view.unlisted.functions)),
    fact("Threads", countText(threads)),
    fact("Trace", verdict(health, caption)),
  );
}
