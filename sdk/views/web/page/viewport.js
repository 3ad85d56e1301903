// The stretch of time that the timeline shows. It is `time` in the place; empty for the whole run.
import { extentText, readExtent } from "./addresses.js";

/** @import {Place} from "../place.js" */
/** @import {Extent} from "./data.js" */

const LEAST_TICKS = 8;

export class Viewport {
  #place;
  #element;

  /**
   * @param {Place} place
   * @param {Element} element what it fills
   * @param {Extent} run
   */
  constructor(place, element, [from, to]) {
    this.#place = place;
    this.#element = element;
    /** @type {Extent} */
    this.extent = [from, Math.max(to, from + LEAST_TICKS)];
  }

  get shown() {
    return this.#clamp(readExtent(this.#place.get("time")) ?? this.extent);
  }

  /** @param {number} x */
  timeAt(x) {
    const [from, to] = this.shown;
    return from + ((to - from) * x) / this.#element.clientWidth;
  }

  /** @param {Extent} extent what `time` must be to show it */
  textFor(extent) {
    const text = extentText(this.#clamp(extent));
    return text === extentText(this.extent) ? "" : text;
  }

  /**
   * False if it can go no further.
   * @param {number} factor
   * @param {number} [x] stays where it is
   */
  zoom(factor, x = this.#element.clientWidth / 2) {
    const [from, to] = this.shown;
    const scale = Math.max(factor, LEAST_TICKS / (to - from));
    const fixed = this.timeAt(x);
    return this.#move([fixed - (fixed - from) * scale, fixed + (to - fixed) * scale]);
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.#move([this.timeAt(pixels), this.timeAt(pixels + this.#element.clientWidth)]);
  }

  /**
   * @param {Extent} extent
   * @returns {Extent}
   */
  #clamp([from, to]) {
    const [first, last] = this.extent;
    const span = Math.min(Math.max(to - from, LEAST_TICKS), last - first);
    const start = Math.min(Math.max((from + to - span) / 2, first), last - span);
    return [start, start + span];
  }

  /**
   * Only leaving the whole run is a step of its own.
   * @param {Extent} extent
   */
  #move(extent) {
    const time = this.textFor(extent);
    if (time === this.#place.get("time")) return false;
    if (this.#place.get("time")) this.#place.adjust({ time });
    else this.#place.go({ time });
    return true;
  }
}
