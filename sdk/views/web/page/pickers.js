// The controls at the top of the page.
import { byId, html } from "../elements.js";
import { countText, shareText } from "../figures.js";

/** @import {Name} from "../names.js" */
/** @import {Place} from "../place.js" */
/** @import {Run} from "./data.js" */

/**
 * @param {string} id
 * @param {[value: string, label: string][]} choices
 * @param {(value: string) => void} onPick
 */
function fillPicker(id, choices, onPick) {
  const picker = /** @type {HTMLSelectElement} */ (byId(id));
  picker.append(...choices.map(([value, label]) => html("option", { value }, label)));
  picker.hidden = choices.length < 2;
  picker.addEventListener("change", () => onPick(picker.value));
  return picker;
}

/**
 * @param {Place} place
 * @param {Run} run
 * @param {Name[]} names
 */
export function threadPicker(place, { busiest, threads, total }, names) {
  /** @type {[string, string][]} */
  const choices = busiest.map(([name, width]) => {
    return [names[name].key, `${names[name].label}: ${shareText(width, total)}`];
  });
  const picker = fillPicker("thread", [["", "All threads"], ...choices], (thread) =>
    place.go({ thread, call: "" }),
  );
  const rest = `and ${countText(threads - choices.length)} less busy`;
  if (threads > choices.length) picker.append(html("option", { disabled: "" }, rest));
  return picker;
}

/**
 * The metric and the grouping, for which the server reads the inputs again.
 * @param {Place} place
 * @param {Run} run
 */
export function runPickers(place, { unit, metrics = [], groupings = [], grouping = "" }) {
  /** @type {[key: string, now: string, others: string[], prefix: string][]} */
  const pickers = [
    ["metric", unit.metric ?? "", metrics, ""],
    ["by", grouping, groupings, "by "],
  ];
  for (const [key, now, others, prefix] of pickers) {
    const values = [...new Set([...others, now])];
    const forgotten = key === "by" ? { function: "", zoom: "", open: "" } : undefined;
    const picker = fillPicker(
      key,
      values.map((value) => [value, prefix + value]),
      (value) => place.go({ [key]: value, call: "", ...forgotten }),
    );
    picker.value = now;
  }
}

/** @param {() => void} onChange */
export function themeSwitch(onChange) {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  preference.addEventListener("change", onChange);
  byId("theme").addEventListener("click", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : preference.matches;
    style.colorScheme = isDark ? "light" : "dark";
    onChange();
  });
}
