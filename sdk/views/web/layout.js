// Where the frames of a zoomed flame graph go.
import { countOf } from "./figures.js";
import { remainderName } from "./names.js";

/** @import {Frame, Zoom} from "./frames.js" */

/**
 * @typedef {object} Box
 * @property {Frame} frame
 * @property {Zoom} zoom where a click leads
 * @property {number} left
 * @property {number} width
 * @property {boolean} isAbove
 * @property {boolean} hidesMatch it stands for frames of which some match the search
 */

export const FLAME_ROW = 19;
const NARROWEST_FRAME = 0.4;
// Thousands of narrow frames cannot all be read at once, so they open a page at a time. The bar for
// the rest is cut off at the right edge.
const PAGE = { frames: 12, leastShare: 1 / 12, restShare: 1 / 4 };

/**
 * One bar for the children from `first` on, so that they do not pass for the parent's self time.
 * @param {Frame} parent
 * @param {number} first
 * @param {string} remark
 * @param {Set<Frame>} [holders]
 */
function joinChildren(parent, first, remark, holders) {
  const joined = parent.children.slice(first);
  const name = remainderName(`${countOf(joined.length, "frame")} ${remark}`);
  const width = joined.reduce((sum, child) => sum + child.width, 0);
  return {
    frame: { name, width, depth: parent.depth + 1, parent, children: [] },
    zoom: { frame: parent, first },
    isAbove: false,
    hidesMatch: joined.some((child) => holders?.has(child)),
  };
}

/**
 * @param {Frame} frame
 * @param {number} left
 * @param {number} width
 * @returns {Box}
 */
function boxFor(frame, left, width, isAbove = false) {
  return { frame, zoom: { frame, first: -1 }, left, width, isAbove, hidesMatch: false };
}

/**
 * The boxes of a zoom's top row, and its pixels for each unit of width.
 * @param {Zoom} zoom
 * @param {number} pixels
 * @param {Set<Frame>} [holders]
 */
function topRow({ frame, first }, pixels, holders) {
  if (first < 0) return { boxes: [boxFor(frame, 0, pixels)], scale: pixels / (frame.width || 1) };
  const page = frame.children
    .slice(first, first + PAGE.frames)
    .filter((child) => child.width >= frame.children[first].width * PAGE.leastShare);
  const rest = joinChildren(frame, first + page.length, "further on", holders);
  const shown = page.reduce((sum, child) => sum + child.width, 0);
  const scale = pixels / (shown + Math.min(rest.frame.width, shown * PAGE.restShare) || 1);
  let left = 0;
  const boxes = page.map((child) => {
    left += child.width * scale;
    return boxFor(child, left - child.width * scale, child.width * scale);
  });
  if (rest.frame.width) boxes.push({ ...rest, left, width: pixels - left });
  return { boxes, scale };
}

/**
 * @param {Zoom} zoom
 * @param {number} pixels
 * @param {Set<Frame>} [holders] the frames that match the search, or have a match below them
 */
export function layOutFrames(zoom, pixels, holders) {
  const { boxes, scale } = topRow(zoom, pixels, holders);
  for (const { frame, left: start } of boxes) {
    let left = start;
    for (const [index, child] of frame.children.entries()) {
      if (child.width * scale < NARROWEST_FRAME) {
        const rest = joinChildren(frame, index, "too narrow to draw", holders);
        const width = Math.max(rest.frame.width * scale, rest.hidesMatch ? 2 : 0);
        if (width >= NARROWEST_FRAME) boxes.push({ ...rest, left, width });
        break;
      }
      boxes.push(boxFor(child, left, child.width * scale));
      left += child.width * scale;
    }
  }
  for (let above = boxes[0].frame.parent; above; above = above.parent)
    boxes.push(boxFor(above, 0, pixels, true));
  return boxes;
}
