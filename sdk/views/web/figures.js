// Figures for people, spelled as on the command line.

/**
 * @typedef {object} Unit
 * @property {number} frequency ticks per second; 0 if unknown
 * @property {boolean} sampled whether amounts count samples
 */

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
 * @param {Unit} unit
 * @param {number} ticks
 */
export function timeText(unit, ticks) {
  if (!unit.frequency) return countOf(ticks, "tick");
  const units = ["ns", "µs", "ms", "s"];
  let size = (ticks * 1e9) / unit.frequency;
  let step = 0;
  for (; size >= 999.5 && step < units.length - 1; step++) size /= 1000;
  const isWhole = size >= 99.95 || (step === 0 && Number.isInteger(size));
  return `${isWhole ? countText(size) : size.toFixed(size < 9.995 ? 2 : 1)} ${units[step]}`;
}

/**
 * @param {Unit} unit
 * @param {number} amount
 */
export function amountText(unit, amount) {
  return unit.sampled ? countOf(amount, "sample") : timeText(unit, amount);
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function shareText(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}
