// Paints the timeline's ruler and lanes.
import { svg } from "../elements.js";
import { countOf, countText, momentText } from "../figures.js";
import { NARROWEST_LABEL } from "../flame.js";
import { fitLabel } from "../names.js";
import { MATCH } from "../search.js";
import { rowKey } from "./data.js";
import { LANE, lanesBetween, rowsBetween, rowTop } from "./lanes.js";

/** @import {Matcher} from "../search.js" */
/** @import {Call, Extent, Mark, MarkRows} from "./data.js" */
/** @import {Lane} from "./lanes.js" */

/**
 * @typedef {object} Scene
 * @property {Extent} extent of the whole run
 * @property {Extent} shown
 * @property {Extent} [range]
 * @property {Lane[]} lanes
 * @property {MarkRows} marks
 * @property {Call} [call]
 * @property {Matcher} matcher
 */

const PIXELS_BETWEEN_TICKS = 110;
const FONT = "12px system-ui, sans-serif";

/**
 * Round moments among those shown, and the step between them.
 * @param {{frequency: number}} clock
 * @param {Extent} shown
 * @param {number} width
 */
function roundMoments({ frequency }, [from, to], width) {
  const perNanosecond = frequency ? frequency / 1e9 : 1;
  const least = Math.max(1, ((to - from) / perNanosecond / width) * PIXELS_BETWEEN_TICKS);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power * perNanosecond;
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return { step, moments: Array.from({ length }, (_, index) => (first + index) * step) };
}

/**
 * Clears the canvas, and makes it as sharp as the screen.
 * @param {HTMLCanvasElement} canvas
 */
function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = FONT;
  return context;
}

export class Painter {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #ruler;
  #canvas;
  #clock;
  #noun;

  /**
   * @param {HTMLCanvasElement} ruler
   * @param {HTMLCanvasElement} canvas
   * @param {{frequency: number}} clock
   * @param {string} noun what a lane counts
   */
  constructor(ruler, canvas, clock, noun) {
    this.#ruler = ruler;
    this.#canvas = canvas;
    this.#clock = clock;
    this.#noun = noun;
  }

  forgetColours() {
    this.#colours.clear();
  }

  /**
   * @param {Scene} scene
   * @param {number} scrollTop
   */
  paint(scene, scrollTop) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const [from, to] = scene.shown;
    const xOf = (/** @type {number} */ time) =>
      Math.min(Math.max(((time - from) / (to - from)) * width, -2), width + 2);
    const { step, moments } = roundMoments(this.#clock, scene.shown, width);
    const ruler = freshContext(this.#ruler);
    const context = freshContext(this.#canvas);
    const { clientHeight: rulerHeight } = this.#ruler;
    for (const moment of moments) {
      const x = Math.round(xOf(moment));
      this.#fill(context, "ink-line").fillRect(x, 0, 1, height);
      this.#fill(ruler, "ink-faint").fillRect(x, rulerHeight - 14, 1, 14);
      ruler.fillText(momentText(this.#clock, moment, step), x + 4, rulerHeight - 4);
    }
    this.#paintOverview(ruler, scene, width);
    context.translate(0, -scrollTop);
    for (const row of rowsBetween(scene.lanes, scrollTop, scrollTop + height)) {
      const marks = scene.marks.get(rowKey(row)) ?? [];
      const visible = marks.filter((mark) => mark.to >= from && mark.from <= to);
      this.#paintRow(context, visible, row.top, xOf, scene.matcher);
    }
    this.#outlineCall(context, scene, xOf);
    if (scene.range) this.#paintRange(ruler, context, scene.range.map(xOf), scrollTop);
    for (const lane of lanesBetween(scene.lanes, scrollTop, scrollTop + height))
      this.#paintHeading(context, lane, width);
  }

  /**
   * Sets the fill to that of a class in the style sheet.
   * @param {CanvasRenderingContext2D} context
   * @param {string} className
   */
  #fill(context, className) {
    if (!this.#colours.has(className)) {
      const probe = this.#canvas.appendChild(svg("svg", { class: className }));
      this.#colours.set(className, getComputedStyle(probe).fill);
      probe.remove();
    }
    context.fillStyle = this.#colours.get(className) ?? "";
    return context;
  }

  /**
   * A strip that says which part of the run is shown.
   * @param {CanvasRenderingContext2D} ruler
   * @param {Scene} scene
   * @param {number} width
   */
  #paintOverview(ruler, { extent, shown }, width) {
    const [left, right] = shown.map(
      (time) => ((time - extent[0]) / (extent[1] - extent[0])) * width,
    );
    this.#fill(ruler, "ink-line").fillRect(0, 1, width, 4);
    if (right - left < width)
      this.#fill(ruler, "ink-accent").fillRect(
        Math.min(left, width - 4),
        1,
        Math.max(right - left, 4),
        4,
      );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Lane} lane
   * @param {number} width
   */
  #paintHeading(context, { name, count, depths, first, rows, isOpen, top }, width) {
    this.#fill(context, "ink-page").fillRect(0, top, width, LANE.heading - 2);
    const title = `${depths > rows && !isOpen ? "▸" : "▾"} ${name.label}`;
    const hidden =
      depths > rows ? `, levels ${first + 1} to ${first + rows} of ${countText(depths)}` : "";
    context.font = `600 ${FONT}`;
    this.#fill(context, "ink-text").fillText(title, 4, top + 14);
    const left = context.measureText(title).width + 14;
    context.font = FONT;
    this.#fill(context, "ink-faint").fillText(countOf(count, this.#noun) + hidden, left, top + 14);
  }

  /**
   * A mark's extent is pale, and its longest call solid.
   * @param {CanvasRenderingContext2D} context
   * @param {Mark[]} marks
   * @param {number} top
   * @param {(time: number) => number} xOf
   * @param {Matcher} matcher
   */
  #paintRow(context, marks, top, xOf, matcher) {
    const height = LANE.row - 1;
    context.globalAlpha = matcher ? 0.15 : 0.45;
    for (const { name, from, to, duration } of marks)
      if (to - from > duration && xOf(to) - xOf(from) > 1)
        this.#fill(context, name.colour).fillRect(xOf(from), top, xOf(to) - xOf(from), height);
    /** @type {Map<number, number>} the longest duration drawn at each pixel */
    const taken = new Map();
    for (const { name, start, duration } of marks) {
      const left = Math.floor(xOf(start));
      const isMatch = matcher && matcher(name) !== MATCH.none;
      if ((taken.get(left) ?? -1) >= duration && !isMatch) continue;
      taken.set(left, isMatch ? Infinity : duration);
      const width = Math.max(1, Math.floor(xOf(start + duration)) - left);
      context.globalAlpha = matcher && !isMatch ? 0.3 : 1;
      this.#fill(context, isMatch ? "ink-match" : name.colour);
      context.fillRect(left, top, width > 3 ? width - 1 : width, height);
      if (width < NARROWEST_LABEL) continue;
      const fits = (/** @type {string} */ text) => context.measureText(text).width <= width - 8;
      context.globalAlpha = 1;
      this.#fill(context, matcher && !isMatch ? "ink-faint" : "ink-label");
      context.fillText(fitLabel(name.label, fits), Math.max(left, 0) + 4, top + height - 4);
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   * @param {(time: number) => number} xOf
   */
  #outlineCall(context, { call, lanes }, xOf) {
    const lane = lanes.find((candidate) => candidate.lane === call?.lane);
    if (!call || !lane || call.depth >= lane.first + lane.rows) return;
    const [left, right] = [call.start, call.start + call.duration].map(xOf);
    context.strokeStyle = this.#fill(context, "ink-accent").fillStyle;
    context.lineWidth = 2;
    context.strokeRect(left, rowTop(lane, call.depth), Math.max(right - left, 1), LANE.row - 1);
  }

  /**
   * @param {CanvasRenderingContext2D} ruler
   * @param {CanvasRenderingContext2D} context
   * @param {number[]} edges
   * @param {number} top
   */
  #paintRange(ruler, context, [left, right], top) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    context.globalAlpha = 0.6;
    this.#fill(context, "ink-card").fillRect(0, top, Math.max(left, 0), height);
    context.fillRect(right, top, width, height);
    context.globalAlpha = 1;
    for (const x of [left, right])
      this.#fill(context, "ink-accent").fillRect(x - 0.5, top, 1, height);
    ruler.globalAlpha = 0.25;
    this.#fill(ruler, "ink-accent").fillRect(left, 7, Math.max(right - left, 1), height);
    ruler.globalAlpha = 1;
  }
}
