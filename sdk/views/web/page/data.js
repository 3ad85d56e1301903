// The page's data, as <xhost/views/page.h> writes it: inside a saved page, or from xhost view.
import { embeddedData } from "../elements.js";
import { readNames } from "../names.js";

/** @import {Caption} from "../elements.js" */
/** @import {Unit} from "../figures.js" */
/** @import {KeyData, Name, NameData} from "../names.js" */
/** @import {Health} from "./health.js" */
/** @import {Tail} from "./tails.js" */
/** @import {ViewData} from "./view.js" */

/** @typedef {[from: number, to: number]} Extent in ticks since the first record */
/**
 * @typedef {[name: number, lane: number, kept: number, depths: number, count: number,
 *   trunk: number]} LaneData a saved page has only `kept` of the depths
 */
/** @typedef {{extent: Extent, laneCount: number, lanes: LaneData[]}} TimelineData */

/**
 * @typedef {object} Run
 * @property {Unit} unit
 * @property {Health} health
 * @property {Caption} caption
 * @property {number} threads
 * @property {number} total
 * @property {[name: number, total: number][]} busiest
 * @property {TimelineData | null} timeline
 * @property {boolean} [isCoarse] a saved timeline lacks some calls
 * @property {number} [serial] this and the rest only from the server
 * @property {string[]} [metrics]
 * @property {string[]} [groupings]
 * @property {string} [grouping]
 */

/** @typedef {Record<"lane" | "depth" | "id" | "start" | "duration", number>} Call */
/** @typedef {Call & {name: Name, from: number, to: number}} Mark the longest call of an extent */
/** @typedef {{ending: string, self: number, values: [name: string, text: string][]}} CallFacts */

/**
 * @typedef {object} Study
 * @property {number} name
 * @property {[file: string, line: number] | null} place
 * @property {[file: string, line: number, self: number, total: number, text: string][]} [lines]
 * @property {number} [lineCount]
 * @property {number[]} [ranks] the calls at the minimum, the four percentiles and the maximum
 * @property {number[]} [slowest] calls
 * @property {number[]} [cells] the column, bucket, count and longest call of each
 * @property {number} [columns]
 * @property {Extent} [extent]
 * @property {Tail[] | null} [tails] null if the calls are too large to replay
 */

/** @typedef {{firstName: number, names: NameData[], keys: KeyData[]}} NewNames */
/** @typedef {{thread?: Name, range?: Extent}} Scope */
/** @typedef {Map<string, Mark[]>} MarkRows by rowKey */

/**
 * @param {number[]} numbers
 * @param {number} size
 */
export function inGroups(numbers, size) {
  const length = numbers.length / size;
  return Array.from({ length }, (_, index) => numbers.slice(index * size, (index + 1) * size));
}

/**
 * @param {number[]} numbers
 * @returns {Call}
 */
export function readCall([lane, depth, id, start, duration]) {
  return { lane, depth, id, start, duration };
}

/** @param {{lane: number, depth: number}} row */
export function rowKey({ lane, depth }) {
  return `${lane}.${depth}`;
}

/** Names, numbered as the data numbers them. */
export class NameList {
  /** @type {Name[]} */
  all = [];
  /** @type {Map<string, Name>} */
  byKey = new Map();
  /** @type {Map<string, Name[]>} */
  #byLabel = new Map();

  /** @param {NewNames} data */
  add({ firstName, names, keys }) {
    for (const name of readNames(names, keys).slice(this.all.length - firstName)) {
      this.all.push(name);
      this.byKey.set(name.key, name);
      if (!this.#byLabel.get(name.label)?.push(name)) this.#byLabel.set(name.label, [name]);
    }
  }

  /**
   * Tells a function from others with the same short name.
   * @param {Name} name
   */
  variantOf(name) {
    const alike = this.#byLabel.get(name.label) ?? [];
    return alike.length > 1 ? `${alike.indexOf(name) + 1}/${alike.length}` : "";
  }
}

/**
 * @param {number[][]} rows a row may come several times, with closer looks
 * @param {Name[]} names
 * @returns {MarkRows}
 */
function readMarks(rows, names) {
  const byRow = new Map();
  for (const numbers of rows) {
    const [lane, depth] = numbers;
    const marks = byRow.get(rowKey({ lane, depth })) ?? [];
    for (let at = 2; at < numbers.length; at += 6) {
      const [name, id, start, duration, before, after] = numbers.slice(at, at + 6);
      const [from, to] = [start - before, start + duration + after];
      marks.push({ lane, depth, id, start, duration, name: names[name], from, to });
    }
    byRow.set(rowKey({ lane, depth }), marks);
  }
  return byRow;
}

export class SavedData {
  isServed = false;
  names = new NameList();
  /** @type {Run & NewNames & {views: ViewData[], studies: Study[], rows: number[][]}} */
  #data = embeddedData();
  /** @type {MarkRows} */
  #marks = new Map();

  async run() {
    this.names.add(this.#data);
    this.#marks = readMarks(this.#data.rows, this.names.all);
    return /** @type {Run} */ (this.#data);
  }

  /** @param {Scope} scope */
  async view({ thread }) {
    const index = this.#data.busiest.findIndex(([name]) => this.names.all[name] === thread);
    return this.#data.views[index + 1];
  }

  /**
   * Only the leading functions have one, and it is of all threads.
   * @param {string} key
   */
  async study(key) {
    return this.#data.studies.find(({ name }) => this.names.all[name].key === key) ?? null;
  }

  async marks() {
    return this.#marks;
  }

  async call() {
    return null;
  }
}

export class ServedData {
  isServed = true;
  names = new NameList();
  #serial = 0;

  /**
   * @param {string} metric
   * @param {string} by
   * @returns {Promise<Run>}
   */
  async run(metric, by) {
    const run = await this.#ask("run", { metric, by });
    this.#serial = run.serial;
    return run;
  }

  /**
   * @param {Scope} scope
   * @returns {Promise<ViewData>}
   */
  async view(scope) {
    return (await this.#ask("view", this.#scope(scope))).view;
  }

  /**
   * @param {string} key
   * @param {Scope} scope
   * @returns {Promise<Study | null>}
   */
  async study(key, scope) {
    return (await this.#ask("study", { function: Number(key) >>> 0, ...this.#scope(scope) })).study;
  }

  /**
   * @param {Extent} range
   * @param {number} cells
   * @param {{lane: number, depth: number}[]} rows
   */
  async marks(range, cells, rows) {
    const question = { ...this.#scope({ range }), cells, rows: rows.map(rowKey).join("-") };
    return readMarks((await this.#ask("marks", question)).rows, this.names.all);
  }

  /**
   * @param {number} id
   * @returns {Promise<CallFacts | null>}
   */
  async call(id) {
    return (await this.#ask("call", { call: id })).call;
  }

  /** @param {Scope} scope */
  #scope({ thread, range }) {
    return {
      ...(thread && { thread: this.names.all.indexOf(thread) }),
      ...(range && { from: Math.floor(range[0]), to: Math.ceil(range[1]) }),
    };
  }

  /**
   * @param {string} path
   * @param {Record<string, string | number>} question
   */
  async #ask(path, question) {
    const all = Object.entries({ ...question, run: this.#serial, names: this.names.all.length });
    const query = new URLSearchParams(all.map(([key, value]) => [key, String(value)]));
    const response = await fetch(`${path}?${query}`).catch(() => {
      throw new Error("xhost view does not answer; it may have been stopped");
    });
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    this.names.add(answer);
    return answer;
  }
}

/** @typedef {SavedData | ServedData} Data */
