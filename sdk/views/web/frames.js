// The frames of a flame graph, and zooms among them.
import { remainderName } from "./names.js";
import { MATCH } from "./search.js";

/** @import {Name} from "./names.js" */

/**
 * @typedef {object} Frame
 * @property {Name} name
 * @property {number} depth
 * @property {number} width
 * @property {number} [self] not in a bottom-up graph
 * @property {number} [count]
 * @property {Frame | undefined} parent
 * @property {Frame[]} children the widest first
 */

/** @typedef {{frame: Frame, first: number}} Zoom with a `first` of 0 or more, to those children */

// A bottom-up graph ends where frames get narrower than this share.
const FINEST_INVERTED = 1 / 50000;

/**
 * @param {Frame | undefined} parent
 * @param {{name: Name, width: number, self?: number, count?: number}} facts
 * @returns {Frame}
 */
function addFrame(parent, facts) {
  const frame = { ...facts, depth: parent ? parent.depth + 1 : 0, parent, children: [] };
  parent?.children.push(frame);
  return frame;
}

/** @type {(left: {width: number}, right: {width: number}) => number} */
const widestFirst = (left, right) => right.width - left.width;

/**
 * Parents come before their children.
 * @param {Frame} root
 */
function allFrames(root) {
  const frames = [root];
  for (const frame of frames) for (const child of frame.children) frames.push(child);
  return frames;
}

/**
 * @param {number[]} data as xh_put_flame_frames writes it
 * @param {Name[]} names
 */
export function readFrames(data, names) {
  /** @type {Frame[]} */
  const path = [];
  for (let at = 0; at < data.length; at += 5) {
    const [name, depth, width, self, count] = data.slice(at, at + 5);
    path[depth] = addFrame(path[depth - 1], { name: names[name], width, self, count });
  }
  for (const frame of allFrames(path[0])) frame.children.sort(widestFirst);
  return path[0];
}

/** @typedef {{width: number, paths: {frame: Frame, self: number}[]}} Bundle */

/**
 * @param {Bundle["paths"]} paths
 * @returns {Map<Name, Bundle>}
 */
function bundleByName(paths) {
  const bundles = new Map();
  for (const path of paths) {
    if (!path.frame.name.isFunction || !path.self) continue;
    const bundle = bundles.get(path.frame.name) ?? { width: 0, paths: [] };
    bundle.width += path.self;
    bundle.paths.push(path);
    bundles.set(path.frame.name, bundle);
  }
  return bundles;
}

/**
 * The bottom-up graph: each function's self time, and below it the callers that it came through.
 * @param {Frame} root
 * @param {{name: Name, self: number}[]} functions their whole self times, of which the frames lack
 *   the parts on paths that are too small
 */
export function invertFrames(root, functions) {
  const top = addFrame(undefined, { name: root.name, width: root.width });
  const leaves = bundleByName(allFrames(root).map((frame) => ({ frame, self: frame.self ?? 0 })));
  const unknown = remainderName("on paths too small to keep");
  const pending = functions.flatMap(({ name, self }) => {
    const { width = 0, paths = [] } = leaves.get(name) ?? {};
    if (!self) return [];
    const frame = addFrame(top, { name, width: self });
    if (self > width) addFrame(frame, { name: unknown, width: self - width });
    return [{ frame, paths }];
  });
  const unlisted = root.width - top.children.reduce((sum, frame) => sum + frame.width, 0);
  if (unlisted > 0) addFrame(top, { name: remainderName("smaller functions"), width: unlisted });
  for (let next; (next = pending.pop());) {
    const callers = next.paths.map(({ frame, self }) => ({ frame: frame.parent ?? frame, self }));
    for (const [name, { width, paths }] of bundleByName(callers)) {
      const frame = addFrame(next.frame, { name, width });
      if (width >= root.width * FINEST_INVERTED) pending.push({ frame, paths });
    }
  }
  for (const frame of allFrames(top)) frame.children.sort(widestFirst);
  return top;
}

/**
 * @param {Frame} root
 * @param {(name: Name) => number} matcher
 */
export function findFrames(root, matcher) {
  const frames = allFrames(root);
  const found = frames.filter((frame) => matcher(frame.name) !== MATCH.none);
  /** Those that match, or have a match below them. */
  const holders = new Set(found);
  for (const frame of holders) if (frame.parent) holders.add(frame.parent);
  const covered = new Set(found);
  let width = 0;
  for (const frame of frames)
    if (frame.parent && covered.has(frame.parent)) covered.add(frame);
    else if (covered.has(frame)) width += frame.width;
  found.sort((left, right) => matcher(right.name) - matcher(left.name) || right.width - left.width);
  return { found, holders, width };
}

/**
 * The frames from below `outer` down to `inner`, or undefined if it does not lie there.
 * @param {Frame} outer
 * @param {Frame} inner
 */
function pathBetween(outer, inner) {
  const path = [];
  /** @type {Frame | undefined} */
  let frame = inner;
  for (; frame && frame !== outer; frame = frame.parent) path.push(frame);
  return frame && path.reverse();
}

/**
 * Whether `inner` goes further in than `outer`.
 * @param {Zoom} outer
 * @param {Zoom} inner
 */
export function leadsTo(outer, inner) {
  const path = pathBetween(outer.frame, inner.frame);
  if (!path?.length) return Boolean(path) && outer.first < inner.first;
  return outer.frame.children.indexOf(path[0]) >= outer.first;
}

/**
 * As in "7.12/3.~40": each zoom's keys from the one before, and where it starts among children.
 * @param {Zoom[]} zooms from the root's on
 */
export function zoomText(zooms) {
  const steps = zooms.slice(1).map(({ frame, first }, index) => {
    const keys = pathBetween(zooms[index].frame, frame)?.map(({ name }) => name.key) ?? [];
    return [...keys, ...(first < 0 ? [] : [`~${first}`])].join(".");
  });
  return steps.join("/");
}

/**
 * Goes as far as this graph has the frames.
 * @param {Frame} root
 * @param {string} text
 */
export function readZooms(root, text) {
  const zooms = [{ frame: root, first: -1 }];
  let frame = root;
  for (const step of text.split("/")) {
    const [keys, start] = step.split("~");
    const isWhole = keys.split(".").every((key) => {
      const child = frame.children.find(({ name }) => name.key === key);
      frame = child ?? frame;
      return child || !key;
    });
    const first = isWhole && frame.children[Number(start)] ? Number(start) : -1;
    if (leadsTo(zooms[zooms.length - 1], { frame, first })) zooms.push({ frame, first });
    if (!isWhole) break;
  }
  return zooms;
}
