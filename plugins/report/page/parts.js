// Small pieces that several parts of the page use.
import { html } from "../../../sdk/views/web/elements.js";

/** @import {Child} from "../../../sdk/views/web/elements.js" */
/** @import {Row} from "./view.js" */

export const UNWOUND = "had no exit and ended with a caller, so their durations may be too long";

/** @param {string} label */
function scopeOf(label) {
  return label.slice(0, Math.max(0, label.lastIndexOf("::")));
}

/**
 * A short name, of which the namespace gives way first when room runs out.
 * @param {Row} row
 * @param {Row} [beside] a function whose namespace need not be said again
 */
export function nameElement({ name, variant, unwound }, beside) {
  const scope = scopeOf(name.label);
  const isImplied = scope && beside && scope === scopeOf(beside.name.label);
  const element = html("span", { class: "name", title: name.full });
  if (scope) element.append(html("span", { class: "scope" }, isImplied ? "…" : scope));
  element.append(html("span", { class: "leaf" }, name.label.slice(scope.length)));
  const title = "Several functions have this short name";
  if (variant) element.append(html("span", { class: "variant", title }, variant));
  const caveat = { class: "unwound", title: `Some calls ${UNWOUND}` };
  if (unwound) element.append(html("span", caveat, "unwound"));
  return element;
}

/**
 * The style of an element whose background is a bar.
 * @param {number} part
 * @param {number} whole
 */
export function barStyle(part, whole) {
  return `--share: ${whole ? ((100 * part) / whole).toFixed(1) : 0}%`;
}

/**
 * One entry of a description list.
 * @param {string} term
 * @param {Child[]} value
 */
export function fact(term, ...value) {
  return html("div", {}, html("dt", {}, term), html("dd", {}, ...value));
}

/** @param {string} text */
export function note(text) {
  return html("p", { class: "note" }, text);
}
