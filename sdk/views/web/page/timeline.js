// A flame chart for each thread. In the place, `range` is what is selected, `call` the chosen call,
// and `open` the lanes that show all their depths.
import { byId } from "../elements.js";
import { momentText, timeText } from "../figures.js";
import { callText, extentText, readExtent, readPlacedCall } from "./addresses.js";
import { rowKey } from "./data.js";
import { followGestures } from "./gestures.js";
import { LANE, laneHeight, lanesBetween, layOutLanes, rowsBetween, rowTop } from "./lanes.js";
import { Painter } from "./painter.js";
import { showFailure } from "./parts.js";
import { Viewport } from "./viewport.js";

/** @import {Place} from "../place.js" */
/** @import {Matcher} from "../search.js" */
/** @import {Call, Data, Extent, Run, TimelineData} from "./data.js" */
/** @import {Scene} from "./painter.js" */

const CELL_PIXELS = 2;
const MARGIN_AROUND_CALL = 0.2;
const HIT_PIXELS = 3;

export class Timeline {
  #card = byId("timeline");
  #scroller = byId("lanes");
  #canvas = /** @type {HTMLCanvasElement} */ (byId("lanes-canvas"));
  #question = "";
  #isAsking = false;
  #isPaintDue = false;
  /** @type {{open: string, choice: string} | undefined} */
  #laidOut;
  #place;
  #data;
  #clock;
  #laneData;
  #painter;
  #viewport;
  /** @type {Scene} */
  #scene;

  /**
   * @param {Place} place
   * @param {Data} data
   * @param {Run} run
   * @param {TimelineData} timeline
   */
  constructor(place, data, run, timeline) {
    const ruler = /** @type {HTMLCanvasElement} */ (byId("ruler"));
    const viewport = new Viewport(place, this.#canvas, timeline.extent);
    const { extent } = viewport;
    this.#viewport = viewport;
    this.#place = place;
    this.#data = data;
    this.#clock = run.health;
    this.#laneData = timeline.lanes;
    this.#painter = new Painter(
      ruler,
      this.#canvas,
      run.health,
      run.unit.sampled ? "sample" : "call",
    );
    this.#scene = { extent, shown: extent, lanes: [], marks: new Map(), matcher: null };
    this.#card.hidden = false;
    followGestures(ruler, this.#canvas, this.#scroller, {
      zoom: (factor, x) => viewport.zoom(factor, x),
      pan: (right, down) => {
        this.#scroller.scrollTop += down;
        viewport.pan(right);
      },
      select: (start, end, isDone) => this.#select(start, end, isDone),
      hover: (x, y) => this.#hover(x, y),
      click: (x, y) => this.#click(x, y),
      fitCall: () => this.#scene.call && this.goTo(this.#scene.call),
      escape: () => place.go(place.get("range") ? { range: "" } : { time: "" }),
    });
    byId("whole-run").addEventListener("click", () => place.go({ time: "" }));
    this.#scroller.addEventListener("scroll", () => this.#refresh());
    new ResizeObserver(() => requestAnimationFrame(() => this.#refresh())).observe(this.#scroller);
  }

  /** @param {Matcher} matcher */
  update(matcher) {
    const place = this.#place;
    const scene = this.#scene;
    scene.shown = this.#viewport.shown;
    scene.range = this.#data.isServed ? readExtent(place.get("range")) : undefined;
    scene.call = readPlacedCall(place.get("call"));
    scene.matcher = matcher;
    const [open, choice] = [place.get("open"), `${place.get("call")},${place.get("thread")}`];
    if (open !== this.#laidOut?.open || choice !== this.#laidOut.choice) this.#layOut();
    if (choice !== this.#laidOut?.choice) this.#scrollToChoice();
    this.#laidOut = { open, choice };
    byId("whole-run").hidden = !place.get("time");
    byId("shown").textContent = place.get("time") ? this.describe(scene.shown) : "";
    this.#refresh();
  }

  repaint() {
    this.#painter.forgetColours();
    this.#refresh();
  }

  /** @param {Extent} extent */
  describe([from, to]) {
    const since = momentText(this.#clock, from, (to - from) / 100);
    return `${timeText(this.#clock, to - from)} from ${since}`;
  }

  /** @param {Call} call */
  threadOf({ lane }) {
    return this.#scene.lanes.find((candidate) => candidate.lane === lane)?.name.label ?? "";
  }

  /**
   * @param {Call} call
   * @param {Record<string, string>} [changes] to go with it
   */
  goTo(call, changes) {
    const margin = call.duration * MARGIN_AROUND_CALL;
    const time = this.#viewport.textFor([call.start - margin, call.start + call.duration + margin]);
    this.#place.go({ ...changes, call: callText(call), time });
    this.#scrollToChoice();
    this.#card.scrollIntoView({ block: "nearest" });
  }

  #opened() {
    return new Set(this.#place.get("open").split(".").filter(Boolean).map(Number));
  }

  #layOut() {
    const scene = this.#scene;
    scene.lanes = layOutLanes(this.#laneData, this.#data.names.all, this.#opened(), scene.call);
    const last = scene.lanes[scene.lanes.length - 1];
    byId("lanes-height").style.height = `${last.top + laneHeight(last)}px`;
  }

  #scrollToChoice() {
    const { lanes, call } = this.#scene;
    const thread = this.#place.get("thread");
    const lane = lanes.find((each) => (call ? each.lane === call.lane : each.name.key === thread));
    if (!lane) return;
    const top = call ? rowTop(lane, call.depth) : lane.top;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top < scrollTop || top + LANE.row > scrollTop + clientHeight)
      this.#scroller.scrollTop = top - clientHeight / 3;
  }

  /**
   * A saved page has too few calls to add a range up, so there a selection zooms.
   * @param {number} start
   * @param {number} end
   * @param {boolean} isDone
   */
  #select(start, end, isDone) {
    const inside = (/** @type {number} */ x) => Math.min(Math.max(x, 0), this.#canvas.clientWidth);
    const [from, to] = [start, end].map((x) => Math.round(this.#viewport.timeAt(inside(x))));
    /** @type {Extent} */
    const range = [Math.min(from, to), Math.max(from, to)];
    this.#scene.range = isDone ? undefined : range;
    this.#refresh();
    if (!isDone) return;
    this.#place.go(
      this.#data.isServed ? { range: extentText(range) } : { time: this.#viewport.textFor(range) },
    );
    this.update(this.#scene.matcher);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #markAt(x, y) {
    const top = y + this.#scroller.scrollTop;
    const [row] = rowsBetween(this.#scene.lanes, top, top);
    const time = this.#viewport.timeAt(x);
    let nearest;
    let least = this.#viewport.timeAt(x + HIT_PIXELS) - time;
    for (const mark of (row && this.#scene.marks.get(rowKey(row))) ?? []) {
      const distance = Math.max(mark.start - time, time - mark.start - mark.duration, 0);
      if (distance < least) [nearest, least] = [mark, distance];
    }
    return nearest;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #hover(x, y) {
    const mark = this.#markAt(x, y);
    this.#canvas.style.cursor = mark || this.#headingAt(y) ? "pointer" : "";
    const crowd = mark && mark.to - mark.from > mark.duration ? ", the longest of several" : "";
    const duration = mark && `${timeText(this.#clock, mark.duration)}${crowd}`;
    byId("hovered").textContent = mark ? `${duration} · ${mark.name.full}` : "";
  }

  /** @param {number} y */
  #headingAt(y) {
    const top = y + this.#scroller.scrollTop;
    return lanesBetween(this.#scene.lanes, top, top).find((lane) => top < lane.top + LANE.heading);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #click(x, y) {
    const heading = this.#headingAt(y);
    const mark = this.#markAt(x, y);
    const opened = this.#opened();
    if (heading && !opened.delete(heading.lane)) opened.add(heading.lane);
    if (heading) this.#place.go({ open: [...opened].join(".") });
    else this.#place.go(mark ? { call: callText(mark), function: mark.name.key } : { call: "" });
  }

  /** Paints at once with the marks at hand, and again when those for this view have come. */
  #refresh() {
    this.#canvas.style.height = `${this.#scroller.clientHeight}px`;
    this.#card.ariaBusy = "true";
    this.#ask().catch(showFailure);
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      this.#painter.paint(this.#scene, this.#scroller.scrollTop);
      this.#card.ariaBusy = String(this.#isAsking);
    });
  }

  async #ask() {
    const { scrollTop, clientHeight, clientWidth } = this.#scroller;
    const { shown, lanes } = this.#scene;
    const rows = rowsBetween(lanes, scrollTop, scrollTop + clientHeight);
    const question = [shown, clientWidth, rows.map(rowKey)].join();
    if (this.#isAsking || question === this.#question) return;
    this.#question = question;
    this.#isAsking = true;
    try {
      this.#scene.marks = await this.#data.marks(shown, Math.ceil(clientWidth / CELL_PIXELS), rows);
    } finally {
      this.#isAsking = false;
      this.#refresh();
    }
  }
}
