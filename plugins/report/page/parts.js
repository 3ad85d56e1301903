// Small pieces that several parts of the page use.
import { html } from "../../../sdk/kit/web/elements.js";

/** @import {Child} from "../../../sdk/kit/web/elements.js" */
/** @import {Row} from "./view.js" */

/**
 * A short name, of which the namespace gives way first when room runs out.
 * @param {Row} row
 */
export function nameElement({ name, variant }) {
  const split = name.label.includes("::") ? name.label.lastIndexOf("::") : 0;
  const element = html("span", { class: "name", title: name.full });
  if (split) element.append(html("span", { class: "scope" }, name.label.slice(0, split)));
  element.append(html("span", { class: "leaf" }, name.label.slice(split)));
  const title = "Several functions have this short name";
  if (variant) element.append(html("span", { class: "variant", title }, variant));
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
