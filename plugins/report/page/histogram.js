// The durations of a function's calls, on a logarithmic axis.
import { svg } from "../../../sdk/views/web/elements.js";
import { countOf, timeText } from "../../../sdk/views/web/figures.js";

/** @import {Unit} from "../../../sdk/views/web/figures.js" */
/** @import {Latency} from "./view.js" */

const CHART = { width: 340, height: 124, top: 16, floor: 104, leastBuckets: 16, leastBar: 2 };

/**
 * The least duration in a bucket, as in latency.c.
 * @param {number} bucket
 */
function bucketStart(bucket) {
  return bucket < 4 ? bucket : (4 + (bucket % 4)) * 2 ** (Math.floor(bucket / 4) - 1);
}

/**
 * Where a duration lies, counted in buckets.
 * @param {number} ticks
 */
function bucketPosition(ticks) {
  if (ticks < 4) return ticks;
  const doublings = Math.floor(Math.log2(ticks)) - 2;
  return doublings * 4 + ticks / 2 ** doublings;
}

/**
 * Round durations from `least` to `most`, in ticks.
 * @param {Unit} unit
 * @param {number} least
 * @param {number} most
 */
function roundDurations(unit, least, most) {
  const perNanosecond = unit.frequency ? unit.frequency / 1e9 : 1;
  const steps = most / Math.max(least, 1) > 200 ? [1] : [1, 2, 5];
  return Array.from({ length: 20 }, (_, power) => steps.map((step) => step * 10 ** power))
    .flat()
    .map((size) => size * perNanosecond)
    .filter((ticks) => ticks >= least && ticks <= most);
}

/**
 * Draws the labels that have room.
 * @param {{x: number, text: string}[]} labels from left to right
 * @param {number} y
 */
function spacedLabels(labels, y) {
  let taken = -Infinity;
  return labels.flatMap(({ x, text }) => {
    const half = text.length * 3.2;
    const middle = Math.min(Math.max(x, half), CHART.width - half);
    if (middle - half < taken) return [];
    taken = middle + half + 4;
    return [svg("text", { x: middle, y }, text)];
  });
}

/**
 * @param {Unit} unit
 * @param {Latency} latency
 */
export function histogram(unit, { firstBucket, buckets, median, p99 }) {
  const { width, height, top, floor } = CHART;
  const span = Math.max(buckets.length + 2, CHART.leastBuckets);
  const first = Math.max(0, firstBucket - Math.floor((span - buckets.length) / 2));
  const step = width / span;
  const xOf = (/** @type {number} */ ticks) => (bucketPosition(ticks) - first) * step;
  const tallest = Math.max(...buckets);
  const bars = buckets.flatMap((count, index) => {
    const [from, to] = [0, 1].map((end) => bucketStart(firstBucket + index + end));
    const size = Math.max(CHART.leastBar, (count / tallest) * (floor - top - 4));
    const title = `${countOf(count, "call")} from ${timeText(unit, from)} to ${timeText(unit, to)}`;
    const box = { x: xOf(from), y: floor - size, width: step * 0.88, height: size };
    return count ? [svg("rect", box, svg("title", {}, title))] : [];
  });
  const marks = Object.entries({ median, p99 }).map(([text, ticks]) => ({ x: xOf(ticks), text }));
  const axis = roundDurations(unit, bucketStart(first), bucketStart(first + span)).map((ticks) => {
    return { x: xOf(ticks), text: timeText(unit, ticks).replace(/\.0+ /, " ") };
  });
  const label = "Histogram of the durations of calls";
  return svg(
    "svg",
    { class: "histogram", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ...bars,
    svg("path", { class: "axis", d: `M0 ${floor}H${width}` }),
    ...axis.map(({ x }) => svg("path", { class: "axis", d: `M${x} ${floor}v4` })),
    ...marks.map(({ x }) => svg("path", { class: "mark", d: `M${x} ${top}V${floor}` })),
    ...spacedLabels(
      marks.map(({ x, text }, index) => ({ x: x + (index ? 11 : -20), text })),
      top - 5,
    ),
    ...spacedLabels(axis, height - 4),
  );
}
