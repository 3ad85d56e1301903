// A function's latency over time, as a heat map.
import { svg } from "../elements.js";
import { countOf, timeText } from "../figures.js";
import { bucketsText, roundDurations } from "./buckets.js";
import { inGroups, readCall } from "./data.js";

/** @import {Unit} from "../figures.js" */
/** @import {Call, Study} from "./data.js" */

/** @typedef {{column: number, bucket: number, count: number, call: Call}} Cell */

const HEAT = { width: 340, left: 46, top: 4, height: 108, rows: 18, leastBuckets: 12 };

/**
 * @param {Study} study
 * @returns {Cell[]} by bucket
 */
export function readCells(study) {
  return inGroups(study.cells ?? [], 8).map(([column, bucket, count, ...call]) => {
    return { column, bucket, count, call: readCall(call) };
  });
}

/**
 * Joins the cells that have the same key, and keeps the longest call.
 * @param {Cell[]} cells
 * @param {(cell: Cell) => number} keyOf
 */
export function joinCells(cells, keyOf) {
  /** @type {Map<number, Cell>} */
  const joined = new Map();
  for (const cell of cells) {
    const other = joined.get(keyOf(cell));
    const call = other && other.call.duration >= cell.call.duration ? other.call : cell.call;
    joined.set(keyOf(cell), { ...cell, count: cell.count + (other?.count ?? 0), call });
  }
  return joined;
}

/**
 * @param {Unit} unit
 * @param {Study} study
 * @param {(call: Call) => void} onPick
 */
export function heatMap(unit, study, onPick) {
  const { columns = 1, extent = [0, 0] } = study;
  const { width, left, top, height } = HEAT;
  const cells = readCells(study);
  const first = cells[0].bucket;
  const span = Math.max(cells[cells.length - 1].bucket - first + 1, HEAT.leastBuckets);
  const perRow = Math.ceil(span / HEAT.rows);
  const rows = Math.ceil(span / perRow);
  const rowOf = (/** @type {Cell} */ cell) => Math.floor((cell.bucket - first) / perRow);
  const joined = [...joinCells(cells, (cell) => rowOf(cell) * columns + cell.column).values()];
  const most = Math.max(...joined.map((cell) => cell.count));
  const size = { width: (width - left) / columns, height: height / rows };
  const boxes = joined.map((cell) => {
    const bucket = first + rowOf(cell) * perRow;
    const durations = bucketsText(unit, bucket, bucket + perRow);
    const place = { x: left + cell.column * size.width, y: top + height };
    place.y -= (rowOf(cell) + 1) * size.height;
    // Even one call must stand out from the paper, since the rare ones are what is looked for.
    const depth = most > 1 ? Math.log(cell.count) / Math.log(most) : 0;
    const box = svg(
      "rect",
      { ...place, ...size, style: `--depth: ${(100 * depth).toFixed(0)}%` },
      svg("title", {}, `${countOf(cell.count, "call")} ${durations}`),
    );
    box.addEventListener("click", () => onPick(cell.call));
    return box;
  });
  let lastY = Infinity;
  const labels = roundDurations(unit, first, first + rows * perRow).flatMap(
    ({ position, text }) => {
      const y = top + height * (1 - position / (rows * perRow));
      if (lastY - y < 14) return [];
      lastY = y;
      const line = svg("path", { d: `M${left - 3} ${y}H${width}` });
      return [line, svg("text", { x: left - 5, y: y + 4, class: "end" }, text)];
    },
  );
  const floor = top + height + 14;
  const label = "Heat map of the durations of calls over time";
  return svg(
    "svg",
    { class: "heat", viewBox: `0 0 ${width} ${floor + 3}`, role: "img", "aria-label": label },
    ...labels,
    ...boxes,
    svg("text", { x: left, y: floor }, timeText(unit, extent[0])),
    svg("text", { x: width, y: floor, class: "end" }, timeText(unit, extent[1])),
  );
}
