// The logarithmic axis of durations: four buckets for each doubling, as in views/page/parts.h.
import { timeText } from "../figures.js";

/** @import {Unit} from "../figures.js" */

/**
 * The least duration in a bucket.
 * @param {number} bucket
 */
export function bucketStart(bucket) {
  return bucket < 4 ? bucket : (4 + (bucket % 4)) * 2 ** (Math.floor(bucket / 4) - 1);
}

/**
 * Where a duration lies, counted in buckets.
 * @param {number} ticks
 */
export function bucketPosition(ticks) {
  if (ticks < 4) return ticks;
  const doublings = Math.floor(Math.log2(ticks)) - 2;
  return doublings * 4 + ticks / 2 ** doublings;
}

/**
 * Round durations from bucket `first` to `end`, each with its position and label.
 * @param {Unit} unit
 * @param {number} first
 * @param {number} end
 */
export function roundDurations(unit, first, end) {
  const [least, most] = [first, end].map(bucketStart);
  const perNanosecond = unit.frequency ? unit.frequency / 1e9 : 1;
  const steps = most / Math.max(least, 1) > 200 ? [1] : [1, 2, 5];
  return Array.from({ length: 20 }, (_, power) => steps.map((step) => step * 10 ** power))
    .flat()
    .map((size) => size * perNanosecond)
    .filter((ticks) => ticks >= least && ticks <= most)
    .map((ticks) => ({
      position: bucketPosition(ticks) - first,
      text: timeText(unit, ticks).replace(/\.0+ /, " "),
    }));
}

/**
 * @param {Unit} unit
 * @param {number} first
 * @param {number} end
 */
export function bucketsText(unit, first, end) {
  return `from ${timeText(unit, bucketStart(first))} to ${timeText(unit, bucketStart(end))}`;
}
