// Reads a view as view.c and latency.c write it: the figures of one thread, or of all.

/** @import {Name} from "../../../sdk/views/web/names.js" */

/**
 * @typedef {[name: number, count: number, total: number, self: number, open: number,
 *   callers: number, callees: number, unwound: number, latency: number[] | null]} FunctionData
 */

/**
 * @typedef {object} ViewData
 * @property {number} name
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
 * @property {{count: number, listed: Edge[]}} callers
 * @property {{count: number, listed: Edge[]}} callees
 */

/** @typedef {ReturnType<typeof readView>} View */

/**
 * @param {number[]} data
 * @returns {Latency}
 */
function readLatency([min, median, p90, p99, p999, max, firstBucket, ...buckets]) {
  return { min, median, p90, p99, p999, max, firstBucket, buckets };
}

/**
 * @param {Name[]} names
 * @returns {string[]}
 */
export function variantsOf(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const ordinals = names.map(({ label }) => {
    const ordinal = (counts.get(label) ?? 0) + 1;
    counts.set(label, ordinal);
    return ordinal;
  });
  return names.map(({ label }, index) => {
    return counts.get(label) === 1 ? "" : `${ordinals[index]}/${counts.get(label)}`;
  });
}

/**
 * @param {ViewData} data
 * @param {Name[]} names
 * @param {string[]} variants
 */
export function readView(data, names, variants) {
  /** @type {Row[]} */
  const rows = data.functions.map((figures) => {
    const [name, count, total, self, open, callers, callees, unwound, timing] = figures;
    return {
      ...{ name: names[name], variant: variants[name], count, total, self, open, unwound },
      latency: timing ? readLatency(timing) : undefined,
      callers: { count: callers, listed: [] },
      callees: { count: callees, listed: [] },
    };
  });
  for (let at = 0; at < data.edges.length; at += 4) {
    const [from, to, count, total] = data.edges.slice(at, at + 4);
    const caller = from ? rows[from - 1] : undefined;
    caller?.callees.listed.push({ other: rows[to - 1], count, total });
    rows[to - 1].callers.listed.push({ other: caller, count, total });
  }
  const [functions, count, self] = data.unlisted;
  const { total, roots, frames } = data;
  return { total, roots, frames, rows, unlisted: { functions, count, self } };
}
