// Small pieces that several parts of the page use.
import { byId, html } from "../elements.js";

/** @import {Child} from "../elements.js" */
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

/** @param {[file: string, line: number]} place */
export function placeText([file, line]) {
  return `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;
}

/**
 * @param {unknown} error
 * @param {Child[]} remedies
 */
export function showFailure(error, ...remedies) {
  const text = error instanceof Error ? error.message : String(error);
  byId("failure").replaceChildren(text, ...remedies);
}

/**
 * Makes this button the one of its group at which Tab stops.
 * @param {Element} group
 * @param {Element | null | undefined} stop
 */
export function setTabStop(group, stop) {
  for (const control of group.querySelectorAll("button"))
    control.tabIndex = control === stop ? 0 : -1;
}

/**
 * Lets Tab pass a group of buttons in one step, and the arrow keys move among them.
 * @param {HTMLElement} group
 */
export function oneTabStop(group) {
  setTabStop(group, group.querySelector("button"));
  group.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLButtonElement) setTabStop(group, target);
  });
  group.addEventListener("keydown", (event) => {
    const controls = [...group.querySelectorAll("button")];
    const at = controls.findIndex((control) => control === event.target);
    const [before, after, last] = [at - 1, at + 1, controls.length - 1];
    /** @type {Record<string, number>} */
    const moves = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after };
    const next = { ...moves, Home: 0, End: last }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    controls[next]?.focus();
  });
  return group;
}
