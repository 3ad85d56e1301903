// Puts the page together. Its parts never tell each other what to show: they change the place, and
// all then follow that.
import { button, byId, captionElement } from "../elements.js";
import { countOf } from "../figures.js";
import { FlameGraph } from "../flame.js";
import { invertFrames } from "../frames.js";
import { Place } from "../place.js";
import { Search } from "../search.js";
import { readExtent, readPlacedCall } from "./addresses.js";
import { showCall } from "./call.js";
import { SavedData, ServedData } from "./data.js";
import { Details } from "./details.js";
import { showHealth, showSummary } from "./health.js";
import { Latest } from "./latest.js";
import { showFailure } from "./parts.js";
import { runPickers, themeSwitch, threadPicker } from "./pickers.js";
import { FunctionTable } from "./table.js";
import { Timeline } from "./timeline.js";
import { readView } from "./view.js";

/** @import {Name} from "../names.js" */
/** @import {CallFacts, Data, Run, Scope, Study} from "./data.js" */
/** @import {View} from "./view.js" */

/**
 * @param {Run} run
 * @param {boolean} isServed
 */
function showFixedParts({ health, caption, timeline, isCoarse }, isServed) {
  const formats = new Set(health.inputs.map((input) => input.format));
  byId("subtitle").textContent = [...formats].join(", ");
  byId("caption").append(captionElement(caption));
  showHealth(health);
  const pictures = document.querySelector("template");
  if (pictures) byId("layout").append(pictures.content);
  byId("layout").hidden = !pictures;
  const missing = timeline ? timeline.laneCount - timeline.lanes.length : 0;
  byId("hovered").dataset.hint =
    "Wheel or W and S zoom; drag or A and D pan; " +
    `drag on the ruler to ${isServed ? "select a range" : "zoom there"}.`;
  byId("coarse").textContent = [
    isCoarse ? "Pale stretches hold calls that this file leaves out; xhost view has them all." : "",
    missing ? `Not shown: ${countOf(missing, "less busy thread")}.` : "",
  ]
    .join(" ")
    .trim();
}

class Page {
  /** @type {Latest<View | undefined>} */
  #view = new Latest(undefined, () => this.update());
  /** @type {Latest<Study | null>} */
  #study = new Latest(null, () => this.update());
  /** @type {Latest<CallFacts | null>} */
  #facts = new Latest(null, () => this.update());
  /** @type {Map<string, unknown[]>} */
  #shown = new Map();
  /** @type {FlameGraph | undefined} */
  #graph;
  #place;
  #data;
  #run;
  #search;
  #timeline;
  #details;
  #table;
  #threadPicker;

  /**
   * @param {Place} place
   * @param {Data} data
   * @param {Run} run
   */
  constructor(place, data, run) {
    this.#place = place;
    this.#data = data;
    this.#run = run;
    showFixedParts(run, data.isServed);
    this.#search = new Search(place, (step) => this.#graph?.nextMatch(step));
    byId("search").replaceWith(this.#search.element);
    const timeline = run.timeline && new Timeline(place, data, run, run.timeline);
    this.#timeline = timeline;
    const choose = (/** @type {Name} */ name) => {
      place.go(this.#choice(name));
      this.#details.reveal();
    };
    this.#details = new Details(run.unit, data.names.all, {
      choose,
      goTo: (call) => timeline?.goTo(call, { function: this.#chosenKey(place.get("function")) }),
      threadOf: (call) => (run.threads > 1 && timeline?.threadOf(call)) || "",
    });
    this.#table = new FunctionTable(place, run.unit, choose);
    this.#threadPicker = threadPicker(place, run, data.names.all);
    if (data.isServed) runPickers(place, run);
    themeSwitch(() => timeline?.repaint());
    byId("range").addEventListener("click", () => place.go({ range: "" }));
    byId("top-down").addEventListener("click", () => place.go({ graph: "", zoom: "" }));
    byId("bottom-up").addEventListener("click", () => place.go({ graph: "bottom-up", zoom: "" }));
  }

  update() {
    const isNewSearch = this.#search.update();
    this.#timeline?.update(this.#search.matcher);
    const scope = this.#scope();
    const scopeKey = [scope.thread?.key, scope.range].join();
    const names = this.#data.names;
    const ask = async () => readView(await this.#data.view(scope), names);
    const view = this.#view.follow(scopeKey, ask) ? this.#view.answer : undefined;
    this.#threadPicker.value = scope.thread?.key ?? "";
    document.body.classList.toggle("outdated", !view);
    if (view) {
      if (this.#isNew("view", view)) this.#showScope(view, scope);
      const isAtTable = isNewSearch && this.#table.isReached;
      this.#showGraph(view);
      this.#table.show(view, this.#search.matcher);
      if (isAtTable) this.#table.revealFirstRows();
      else if (isNewSearch) this.#graph?.revealMatch();
      this.#showFunction(view, scope, scopeKey);
    }
    const isPending = [this.#view, this.#study, this.#facts].some((each) => each.isPending);
    document.body.ariaBusy = String(isPending);
  }

  /**
   * Whether a part was last shown for other values than these.
   * @param {string} part
   * @param {unknown[]} values
   */
  #isNew(part, ...values) {
    const old = this.#shown.get(part);
    this.#shown.set(part, values);
    return values.some((value, index) => !old || value !== old[index]);
  }

  /** @returns {Scope} */
  #scope() {
    const threads = this.#run.busiest.map(([name]) => this.#data.names.all[name]);
    const hasRanges = this.#data.isServed && this.#timeline;
    return {
      thread: threads.find(({ key }) => key === this.#place.get("thread")),
      range: hasRanges ? readExtent(this.#place.get("range")) : undefined,
    };
  }

  /** @param {Name} name */
  #choice({ key }) {
    return {
      function: key,
      call: key === this.#place.get("function") ? this.#place.get("call") : "",
    };
  }

  /** @param {string} key without one, it is the view's leading function */
  #chosenKey(key) {
    return key || (this.#view.answer?.leading?.name.key ?? "");
  }

  /**
   * @param {View} view
   * @param {Scope} scope
   */
  #showScope(view, { thread, range }) {
    showSummary(this.#run, view, thread ? 1 : this.#run.threads);
    const rangeText = range && this.#timeline?.describe(range);
    byId("range").hidden = !range;
    byId("range").textContent = `Range: ${rangeText} ✕`;
    for (const element of document.querySelectorAll(".scope-note"))
      element.textContent = [thread?.label, rangeText].filter(Boolean).join(", ");
  }

  /** @param {View} view */
  #showGraph(view) {
    const place = this.#place;
    const isBottomUp = place.get("graph") === "bottom-up";
    byId("top-down").ariaPressed = String(!isBottomUp);
    byId("bottom-up").ariaPressed = String(isBottomUp);
    const root = isBottomUp ? (view.inverted ??= invertFrames(view.root, view.rows)) : view.root;
    if (!this.#graph) {
      this.#graph = new FlameGraph(root, this.#run.unit, (zoom, name) =>
        place.go({ zoom, ...(name && this.#choice(name)) }),
      );
      byId("flame-heading").append(this.#graph.tools);
      byId("flame").append(this.#graph.element);
    }
    this.#graph.show(root, place.get("zoom"), this.#search.matcher);
  }

  /**
   * @param {View} view
   * @param {Scope} scope
   * @param {string} scopeKey
   */
  #showFunction(view, scope, scopeKey) {
    const data = this.#data;
    const call = readPlacedCall(this.#place.get("call"));
    const askFacts = async () => (call ? data.call(call.id) : null);
    const facts = this.#facts.follow(String(call?.id), askFacts) ? this.#facts.answer : null;
    const key = this.#chosenKey(this.#place.get("function"));
    const hasStudy = this.#study.follow(`${key},${scopeKey}`, () => data.study(key, scope));
    const study = hasStudy ? this.#study.answer : null;
    const name = data.names.byKey.get(key);
    const earlierKey = this.#place.before("function");
    const earlier = data.names.byKey.get(
      earlierKey === undefined ? "" : this.#chosenKey(earlierKey),
    );
    this.#graph?.mark(name);
    this.#table.mark(name);
    if (this.#isNew("call", this.#place.get("call"), name, facts, study))
      showCall(this.#run, {
        call,
        name,
        facts,
        study,
        thread: (call && this.#timeline?.threadOf(call)) ?? "",
      });
    const back = earlier === name ? undefined : earlier;
    if (!this.#isNew("details", view, name, back, study, hasStudy)) return;
    const isLeftOut = hasStudy && !study && this.#timeline && !data.isServed;
    const remark = isLeftOut ? "Only the leading functions have their slowest calls here." : "";
    const isStudyWider = !data.isServed && Boolean(scope.thread);
    this.#details.show({ view, name, earlier: back, study, isStudyWider, remark });
  }
}

async function startPage() {
  const data = document.getElementById("data") ? new SavedData() : new ServedData();
  /** @type {Page | undefined} */
  let page;
  const runKey = () => (data.isServed ? [place.get("metric"), place.get("by")].join() : "");
  // Another metric or grouping has other names and figures throughout.
  const place = new Place(() => (runKey() === firstRunKey ? page?.update() : location.reload()));
  const firstRunKey = runKey();
  byId("title").textContent = document.title;
  try {
    const run = await data.run(place.get("metric"), place.get("by"));
    document.body.classList.remove("loading");
    page = new Page(place, data, run);
    page.update();
  } catch (error) {
    const reset = () => place.go({ metric: "", by: "" });
    showFailure(error, ...(firstRunKey.length > 1 ? [button(reset, {}, "Undo the choice")] : []));
  }
}

startPage();
