// Reads a view as page_view.c writes it: the figures of one thread or of all, perhaps in a range.
import { readFrames } from "../frames.js";
import { inGroups } from "./data.js";

/** @import {Frame} from "../frames.js" */
/** @import {Name} from "../names.js" */
/** @import {NameList} from "./data.js" */

/**
 * @typedef {[name: number, count: number, total: number, self: number, open: number,
 *   callers: number, callees: number, unwound: number, latency: number[] | number | null]}
 *   FunctionData in a range, the latency is only the maximum
 */

/**
 * @typedef {object} ViewData
 * @property {number} total
 * @property {number} roots on samples, how many there are
 * @property {number[]} frames
 * @property {FunctionData[]} functions
 * @property {[functions: number, count: number, self: number]} unlisted
 * @property {number[]} edges caller, callee, count and total of each; rows count from 1
 */

/**
 * @typedef {Record<"min" | "median" | "p90" | "p99" | "p999" | "max" | "firstBucket", number>
 *   & {buckets: number[]}} Latency
 */

/** @typedef {{other: Row | undefined, count: number, total: number}} Edge */

/**
 * @typedef {object} Row
 * @property {Name} name
 * @property {string} variant tells it from other functions with the same short name
 * @property {number} count
 * @property {number} total
 * @property {number} self
 * @property {number} open
 * @property {number} unwound
 * @property {Latency | undefined} latency
 * @property {number | undefined} max
 * @property {{count: number, listed: Edge[]}} callers
 * @property {{count: number, listed: Edge[]}} callees
 */

/**
 * @typedef {object} View
 * @property {number} total
 * @property {number} roots
 * @property {Frame} root
 * @property {Frame} [inverted] the bottom-up graph, once it has been asked for
 * @property {Row[]} rows
 * @property {Row | undefined} leading what to show before the user chooses
 * @property {{functions: number, count: number, self: number}} unlisted
 */

/**
 * @param {number[]} data
 * @returns {Latency}
 */
export function readLatency([min, median, p90, p99, p999, max, firstBucket, ...buckets]) {
  return { min, median, p90, p99, p999, max, firstBucket, buckets };
}

const ENOUGH_CALLS = 100;

/**
 * The costliest function with enough calls to have a tail, or else that with the most self time.
 * @param {Row[]} rows by their totals
 */
function leadingRow(rows) {
  const repeated = rows.find((row) => row.max !== undefined && row.count >= ENOUGH_CALLS);
  if (repeated && repeated.total >= rows[0].total / 10) return repeated;
  return rows.reduce((best, row) => (row.self > best.self ? row : best), rows[0]);
}

/**
 * @param {ViewData} data
 * @param {NameList} names
 * @returns {View}
 */
export function readView(data, names) {
  /** @type {Row[]} */
  const rows = data.functions.map((figures) => {
    const [number, count, total, self, open, callers, callees, unwound, timing] = figures;
    const name = names.all[number];
    const latency = Array.isArray(timing) ? readLatency(timing) : undefined;
    return {
      ...{ name, variant: names.variantOf(name), count, total, self, open, unwound, latency },
      max: typeof timing === "number" ? timing : latency?.max,
      callers: { count: callers, listed: [] },
      callees: { count: callees, listed: [] },
    };
  });
  for (const [from, to, count, total] of inGroups(data.edges, 4)) {
    const caller = from ? rows[from - 1] : undefined;
    caller?.callees.listed.push({ other: rows[to - 1], count, total });
    rows[to - 1].callers.listed.push({ other: caller, count, total });
  }
  const [functions, count, self] = data.unlisted;
  return {
    total: data.total,
    roots: data.roots,
    root: readFrames(data.frames, names.all),
    rows,
    leading: leadingRow(rows),
    unlisted: { functions, count, self },
  };
}
