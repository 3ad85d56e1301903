// What makes a function's slow calls slow, in words.
import { html } from "../elements.js";
import { countOf, countText, shareText, timeText } from "../figures.js";
import { note } from "./parts.js";

/** @import {Unit} from "../figures.js" */
/** @import {Name} from "../names.js" */

/**
 * @typedef {object} Cause
 * @property {number} share
 * @property {number} excess
 * @property {number} calls
 * @property {boolean} isUsual it also runs in typical calls
 * @property {number[]} path the last names, below the chosen function
 * @property {boolean} isCut
 * @property {boolean} isAfterJump it is the time after the path's last tail call
 */

/** @typedef {{calls: number, causes: Cause[]}} Ranking */

/**
 * @typedef {object} Tail
 * @property {number} percentile
 * @property {[calls: number, of: number]} compared
 * @property {boolean} isRecursive
 * @property {number} threshold
 * @property {Ranking} ranking
 * @property {Ranking} oneOffs
 * @property {Ranking} offCpu
 * @property {string[]} marks
 * @property {string} doubt
 */

const LEAST_TOLD_SHARE = 0.1;

/**
 * @param {Name[]} names
 * @param {Cause} cause
 */
function pathElement(names, { path, isCut, isAfterJump }) {
  const labels = [...(isCut ? ["…"] : []), ...path.map((name) => names[name].label)];
  const text = labels.join(" > ") || "the function itself";
  const title = path.map((name) => names[name].full).join("\n");
  return html("b", { title }, isAfterJump ? `${text} (after its tail call)` : text);
}

/**
 * @param {Unit} unit
 * @param {Name[]} names
 * @param {Ranking} ranking
 * @param {string} remark
 */
function causeItems(unit, names, { calls, causes }, remark) {
  const told = causes.filter(({ share }, index) => share >= LEAST_TOLD_SHARE || !(index || remark));
  return told.map((cause) => {
    const { share, excess, calls: present, isUsual } = cause;
    const cost = isUsual
      ? `takes ${timeText(unit, excess)} longer than in a typical call`
      : `runs in ${countText(present)} of ${countOf(calls, "call")}, and in no typical one`;
    const where = pathElement(names, cause);
    return html("li", {}, `${shareText(share, 1)} in `, where, `, which ${cost}${remark}.`);
  });
}

/**
 * @param {Unit} unit
 * @param {Name[]} names
 * @param {Tail} tail
 */
function describeTail(unit, names, tail) {
  const { percentile, threshold, compared, marks, doubt } = tail;
  const items = [
    ...causeItems(unit, names, tail.ranking, ""),
    ...causeItems(unit, names, tail.oneOffs, "; this is rare enough to be a stall"),
    ...causeItems(unit, names, tail.offCpu, "; this is time off the CPU"),
  ];
  if (!items.length) return [];
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(100 - percentile)));
  const rounded = Number(percentile.toFixed(decimals));
  const which = tail.isRecursive ? " of the outermost calls" : "";
  const [calls, all] = compared.map(countText);
  return [
    html("p", {},
      `At and above p${rounded}${which} (${timeText(unit, threshold)}), the extra time is:`),
    html("ul", { class: "causes" }, ...items),
    ...marks.map((mark) => html("p", {}, "Slow calls stand out by ", html("b", {}, mark), ".")),
    ...(doubt ? [note(`But ${doubt}.`)] : []),
    ...(calls === all ? [] : [note(`Estimated from ${calls} of ${all} calls, with the slowest.`)]),
  ];
}

/**
 * @param {Unit} unit
 * @param {Name[]} names
 * @param {Tail[] | null} tails
 */
export function describeTails(unit, names, tails) {
  const parts = tails?.flatMap((tail) => describeTail(unit, names, tail)) ?? [
    note("These calls are too large to compare here; xhost tail can."),
  ];
  return parts.length ? [html("h3", {}, "Why some are slow"), ...parts] : [];
}
