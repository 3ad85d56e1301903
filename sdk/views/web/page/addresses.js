// How times and calls are spelled in the page's address. Anyone may have edited that.
import { readCall } from "./data.js";

/** @import {Call, Extent} from "./data.js" */

/** @param {Extent} extent */
export function extentText(extent) {
  return extent.map((time) => Number(time.toFixed(2))).join("-");
}

/**
 * @param {string} text
 * @returns {Extent | undefined}
 */
export function readExtent(text) {
  const [from, to] = text.split("-").map(Number);
  return from >= 0 && to >= from && to < 2 ** 64 ? [from, to] : undefined;
}

/** @param {Call} call */
export function callText({ lane, depth, id, start, duration }) {
  return [lane, depth, id, start, duration].join(".");
}

/** @param {string} text */
export function readPlacedCall(text) {
  return /^\d{1,20}(\.\d{1,20}){4}$/.test(text) ? readCall(text.split(".").map(Number)) : undefined;
}
