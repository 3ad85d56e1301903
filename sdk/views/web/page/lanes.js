// The timeline's lanes from top to bottom: a heading for each thread, and a row for each depth.

/** @import {Name} from "../names.js" */
/** @import {Call, LaneData} from "./data.js" */

/**
 * @typedef {object} Lane
 * @property {Name} name
 * @property {number} lane its number in the data
 * @property {number} count of calls or samples
 * @property {number} depths
 * @property {number} first the depth of its top row
 * @property {number} rows how many of the depths are drawn
 * @property {boolean} isOpen
 * @property {number} top
 */

export const LANE = { heading: 22, row: 17, gap: 4 };
// Threads share this many rows, so that a call is seen with the others beside it.
const SHARED_ROWS = 20;
const LEAST_ROWS = 3;
const ROWS_WITH_CALL = 10;
const MOST_OPEN_ROWS = 1000;

/**
 * @param {LaneData[]} data
 * @param {Name[]} names
 * @param {Set<number>} opened
 * @param {Call | undefined} call
 * @returns {Lane[]}
 */
export function layOutLanes(data, names, opened, call) {
  const deep = data.filter(([, , kept]) => kept > LEAST_ROWS).length;
  const share = deep > 1 ? Math.max(LEAST_ROWS, Math.floor(SHARED_ROWS / deep)) : MOST_OPEN_ROWS;
  let bottom = 0;
  return data.map(([name, lane, kept, depths, count, trunk]) => {
    const isOpen = opened.has(lane);
    const hasCall = call?.lane === lane;
    const room = isOpen ? MOST_OPEN_ROWS : Math.max(share, hasCall ? ROWS_WITH_CALL : 0);
    const rows = Math.min(kept, room);
    let first = Math.min(isOpen ? 0 : trunk, kept - rows);
    // The rows move only for a call that they lack, or whose callees they would cut off.
    if (hasCall && (call.depth < first || call.depth + LEAST_ROWS > first + rows))
      first = Math.max(0, Math.min(call.depth - LEAST_ROWS, kept - rows));
    const top = bottom;
    bottom += laneHeight({ rows });
    return { name: names[name], lane, count, depths, first, rows, isOpen, top };
  });
}

/** @param {{rows: number}} lane */
export function laneHeight({ rows }) {
  return LANE.heading + rows * LANE.row + LANE.gap;
}

/**
 * @param {Lane} lane
 * @param {number} depth
 */
export function rowTop({ top, first }, depth) {
  return top + LANE.heading + (depth - first) * LANE.row;
}

/**
 * @param {Lane[]} lanes
 * @param {number} from
 * @param {number} to
 */
export function lanesBetween(lanes, from, to) {
  return lanes.filter((lane) => lane.top <= to && lane.top + laneHeight(lane) > from);
}

/**
 * @param {Lane[]} lanes
 * @param {number} from
 * @param {number} to
 */
export function rowsBetween(lanes, from, to) {
  return lanesBetween(lanes, from, to).flatMap((lane) => {
    const depthAt = (/** @type {number} */ y) => Math.floor((y - rowTop(lane, 0)) / LANE.row);
    const first = Math.max(lane.first, depthAt(from));
    const length = Math.min(lane.first + lane.rows, depthAt(to) + 1) - first;
    return Array.from({ length }, (_, index) => {
      return { lane: lane.lane, depth: first + index, top: rowTop(lane, first + index) };
    });
  });
}
