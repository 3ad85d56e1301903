// Figures for people, spelled as on the command line.

/**
 * @typedef {object} Unit
 * @property {number} frequency how many of a time make a second; 0 if unknown
 * @property {boolean} sampled whether the figures are of samples, not of calls
 * @property {"time" | "bytes" | "count"} [kind] without it, amounts are ticks or samples
 * @property {string} [metric]
 */

const TIME_UNITS = ["ns", "µs", "ms", "s"];

/** @param {number} count */
export function countText(count) {
  return Math.round(count).toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function countOf(count, noun) {
  return `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Rounds as xh_time_label does, step for step.
 * @param {{frequency: number}} unit
 * @param {number} ticks
 */
export function timeText(unit, ticks) {
  if (!unit.frequency) return countOf(ticks, "tick");
  let size = ticks * (1e9 / unit.frequency);
  let step = 0;
  for (; size >= 999.5 && step < TIME_UNITS.length - 1; step++) size /= 1000;
  const isWhole = size >= 99.95 || (step === 0 && Number.isInteger(size));
  if (isWhole) return `${countText(size)} ${TIME_UNITS[step]}`;
  const decimals = Math.round(size * 100) < 1000 ? 2 : 1;
  const rounded = Math.round(size * 10 ** decimals) / 10 ** decimals;
  return `${rounded.toFixed(decimals)} ${TIME_UNITS[step]}`;
}

/**
 * A time since the start, with the digits to tell it from one that is `step` away.
 * @param {{frequency: number}} clock
 * @param {number} ticks
 * @param {number} step
 */
export function momentText({ frequency }, ticks, step) {
  if (!frequency) return countOf(ticks, "tick");
  const [time, fine] = [ticks, step].map((each) => (each * 1e9) / frequency);
  const power = Math.min(3, Math.floor(Math.log10(Math.max(time, fine, 1)) / 3));
  const decimals = Math.max(0, Math.ceil(3 * power - Math.log10(Math.max(fine, 1)) - 1e-6));
  return `${(time / 1000 ** power).toFixed(time ? decimals : 0)} ${TIME_UNITS[power]}`;
}

/** @param {number} bytes */
function sizeText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let size = bytes;
  let step = 0;
  for (; size >= 1023.5; step++) size /= 1024;
  return `${Number(size.toPrecision(size < 999.5 ? 3 : 4))} ${units[step]}`;
}

/** @param {Unit} unit */
function kindOf(unit) {
  return unit.kind ?? (unit.sampled ? "count" : "time");
}

/**
 * An amount of the metric, for where a heading names that.
 * @param {Unit} unit
 * @param {number} amount
 */
export function figureText(unit, amount) {
  if (kindOf(unit) === "time") return timeText(unit, amount);
  return kindOf(unit) === "bytes" ? sizeText(amount) : countText(amount);
}

/**
 * @param {Unit} unit
 * @param {number} amount
 */
export function amountText(unit, amount) {
  if (kindOf(unit) !== "count") return figureText(unit, amount);
  const { metric = "samples" } = unit;
  return metric === "samples" ? countOf(amount, "sample") : `${countText(amount)} ${metric}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function shareText(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}
