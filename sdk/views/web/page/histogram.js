// The durations of a function's calls, on a logarithmic axis.
import { svg } from "../elements.js";
import { countOf } from "../figures.js";
import { bucketPosition, bucketsText, roundDurations } from "./buckets.js";

/** @import {Unit} from "../figures.js" */
/** @import {Call} from "./data.js" */
/** @import {Latency} from "./view.js" */

const CHART = { width: 340, height: 104, top: 16, floor: 84, leastBuckets: 16, leastBar: 2 };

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
 * @param {(Call | undefined)[]} longest of each bucket, where known
 * @param {(call: Call) => void} onPick
 */
export function histogram(unit, { firstBucket, buckets, median, p99 }, longest, onPick) {
  const { width, height, top, floor } = CHART;
  const span = Math.max(buckets.length + 2, CHART.leastBuckets);
  const first = Math.max(0, firstBucket - Math.floor((span - buckets.length) / 2));
  const step = width / span;
  const xOf = (/** @type {number} */ ticks) => (bucketPosition(ticks) - first) * step;
  const tallest = Math.max(...buckets);
  const bars = buckets.flatMap((count, index) => {
    if (!count) return [];
    const bucket = firstBucket + index;
    const size = Math.max(CHART.leastBar, (count / tallest) * (floor - top - 4));
    const column = { x: (bucket - first) * step, y: top, width: step, height: floor - top };
    const call = longest[index];
    // The whole column takes the click, since the bars that matter most are the lowest.
    const bar = svg(
      "g",
      { class: call ? "pickable" : "" },
      svg("title", {}, `${countOf(count, "call")} ${bucketsText(unit, bucket, bucket + 1)}`),
      svg("rect", { ...column, class: "column" }),
      svg("rect", { ...column, y: floor - size, width: step * 0.88, height: size }),
    );
    if (call) bar.addEventListener("click", () => onPick(call));
    return [bar];
  });
  const marks = Object.entries({ median, p99 }).map(([text, ticks]) => ({ x: xOf(ticks), text }));
  const axis = roundDurations(unit, first, first + span).map(({ position, text }) => {
    return { x: position * step, text };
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
