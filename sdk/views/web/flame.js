// A flame graph with its roots at the top, for mouse, touch and keyboard.
import { button, html, svg } from "./elements.js";
import { amountText, countOf, shareText } from "./figures.js";
import { findFrames, leadsTo, readZooms, zoomText } from "./frames.js";
import { FLAME_ROW, layOutFrames } from "./layout.js";
import { fitLabel } from "./names.js";
import { MATCH } from "./search.js";

/** @import {Unit} from "./figures.js" */
/** @import {Frame, Zoom} from "./frames.js" */
/** @import {Box} from "./layout.js" */
/** @import {Name} from "./names.js" */
/** @import {Matcher} from "./search.js" */

const LABEL_PADDING = 4;
export const NARROWEST_LABEL = 28;
const LEGEND = [
  ["own2", "program"],
  ["library2", "standard library"],
  ["nameless", "no symbol"],
  ["waiting", "off CPU"],
  ["remainder", "not drawn"],
];

/** @param {Box[]} boxes */
function legendKeys(boxes) {
  const kind = (/** @type {string} */ colour) => colour.replace(/\d$/, "");
  const seen = new Set(boxes.map(({ frame }) => kind(frame.name.colour)));
  const keys = LEGEND.filter(([colour]) => seen.has(kind(colour))).map(([colour, meaning]) => {
    const size = { width: 10, height: 10 };
    const swatch = svg("svg", size, svg("rect", { ...size, class: colour, rx: 2 }));
    return html("span", {}, swatch, meaning);
  });
  return keys.length > 1 ? keys : [];
}

export class FlameGraph {
  /** @type {Map<Element, Box>} */
  #drawn = new Map();
  /** @type {Matcher} */
  #matcher = null;
  /** @type {ReturnType<typeof findFrames> | undefined} */
  #matches;
  /** @type {Name | undefined} */
  #marked;
  #zoomText = "";
  #zooms;
  #cursor;
  #unit;
  #onZoom;
  #ruler = /** @type {HTMLCanvasElement} */ (html("canvas")).getContext("2d");
  #picture = svg("svg", { class: "flame", "aria-hidden": "true" });
  #scroller = html(
    "div",
    {
      class: "flame-scroller",
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms in, Escape zooms out.",
    },
    this.#picture,
  );
  #status = html("div", { class: "flame-status", role: "status" });
  #found = html("span", { class: "flame-found", role: "status" });
  #legend = html("span", { class: "flame-legend" });
  #reset = button(() => this.#onZoom(""), { class: "flame-reset" }, "Reset zoom");
  tools = html("div", { class: "flame-tools" }, this.#found, this.#reset, this.#legend);
  element = html("div", { class: "flame-view" }, this.#scroller, this.#status);

  /**
   * @param {Frame} root
   * @param {Unit} unit
   * @param {(zoom: string, name?: Name) => void} onZoom asks for a call of `show`, and tells of the
   *   function that the user has picked
   */
  constructor(root, unit, onZoom) {
    this.#zooms = readZooms(root, "");
    this.#cursor = root;
    this.#unit = unit;
    this.#onZoom = onZoom;
    this.#scroller.addEventListener("click", (event) => {
      const box = this.#boxAt(event);
      if (box) this.#zoom(box.zoom);
    });
    this.#scroller.addEventListener("pointerover", (event) => this.#hover(event));
    this.#scroller.addEventListener("pointerleave", () => this.#tell(this.#cursor));
    this.#scroller.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.#scroller);
  }

  /**
   * @param {Frame} root
   * @param {string} zoom as it was given to `onZoom`
   * @param {Matcher} matcher
   */
  show(root, zoom, matcher) {
    const isNewSearch = root !== this.#zooms[0].frame || matcher !== this.#matcher;
    const isNewZoom = root !== this.#zooms[0].frame || zoom !== this.#zoomText || !this.#drawn.size;
    if (!isNewSearch && !isNewZoom) return;
    if (isNewSearch) this.#matches = matcher ? findFrames(root, matcher) : undefined;
    this.#matcher = matcher;
    this.#zoomText = zoom;
    this.#zooms = readZooms(root, zoom);
    const { frame, first } = this.#zoomed;
    if (isNewZoom) this.#cursor = frame.children[first] ?? frame;
    if (document.activeElement === this.#reset) this.#scroller.focus({ preventScroll: true });
    this.#draw();
    if (isNewZoom) this.#scroller.scrollTop = (frame.depth - 3) * FLAME_ROW;
  }

  /** @param {Name | undefined} name outlined wherever it occurs */
  mark(name) {
    if (name === this.#marked) return;
    this.#marked = name;
    for (const [element, { frame }] of this.#drawn)
      element.classList.toggle("marked", frame.name === name);
  }

  /** Scrolls to the widest match. */
  revealMatch() {
    const matching = [...this.#drawn].filter(([element]) => element.classList.contains("match"));
    matching.sort(([, left], [, right]) => right.width - left.width);
    if (matching.length) this.#reveal(matching[0][1].frame);
  }

  /** @param {number} step goes on by this many matches, the best and widest first */
  nextMatch(step) {
    const found = this.#matches?.found ?? [];
    const at = found.indexOf(this.#cursor);
    const frame = found.at(at < 0 ? Math.min(step, 0) : (at + step) % found.length);
    if (!frame) return;
    if ((this.#boxOf(frame)?.width ?? 0) < NARROWEST_LABEL) this.#zoom({ frame, first: -1 });
    else this.#onZoom(this.#zoomText, frame.name);
    this.#moveCursor(frame);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const cursor = this.#cursor;
    const siblings = cursor.parent?.children ?? [cursor];
    /** @type {Record<string, Frame | undefined>} */
    const moves = {
      ArrowUp: cursor.parent,
      ArrowDown: cursor.children[0],
      ArrowLeft: siblings[siblings.indexOf(cursor) - 1],
      ArrowRight: siblings[siblings.indexOf(cursor) + 1],
    };
    if (event.key in moves) this.#moveCursor(moves[event.key] ?? cursor);
    else if (event.key === "Enter" || event.key === " ") this.#zoom({ frame: cursor, first: -1 });
    else if (event.key === "Escape") this.#onZoom(zoomText(this.#zooms.slice(0, -1)));
    else return;
    event.preventDefault();
    this.#scroller.focus({ preventScroll: true });
  }

  get #zoomed() {
    return this.#zooms[this.#zooms.length - 1];
  }

  #fit() {
    if (this.#picture.getAttribute("width") !== String(this.#scroller.clientWidth)) this.#draw();
  }

  #draw() {
    const width = this.#scroller.clientWidth;
    if (this.#ruler) this.#ruler.font = getComputedStyle(this.#picture).font;
    const boxes = layOutFrames(this.#zoomed, width, this.#matches?.holders);
    const rows = boxes.reduce((most, { frame }) => Math.max(most, frame.depth + 1), 1);
    this.#drawn = new Map(boxes.map((box) => [this.#drawBox(box), box]));
    this.#picture.replaceChildren();
    for (const element of this.#drawn.keys()) this.#picture.append(element);
    this.#picture.setAttribute("width", String(width));
    this.#picture.setAttribute("height", String(rows * FLAME_ROW));
    this.#reset.hidden = this.#zooms.length === 1;
    const matches = this.#matches;
    const share = shareText(matches?.width ?? 0, this.#zooms[0].frame.width);
    const found = matches?.found.length ? `${share} in matching frames` : "No frame matches";
    this.#found.textContent = matches ? found : "";
    this.#legend.replaceChildren(...legendKeys(boxes));
    this.#tell(this.#cursor);
  }

  /** @param {Box} box */
  #drawBox({ frame, left, width, isAbove, hidesMatch }) {
    const { name } = frame;
    const y = frame.depth * FLAME_ROW;
    const size = { width: width > 3 ? width - 1 : width, height: FLAME_ROW - 1 };
    const rectangle = svg("rect", { x: left, y, ...size, rx: 2 });
    const element = svg("g", { class: `frame ${name.colour}` }, rectangle);
    if (width >= NARROWEST_LABEL) {
      const room = width - 2 * LABEL_PADDING;
      const fits = (/** @type {string} */ text) =>
        (this.#ruler?.measureText(text).width ?? text.length * 7) <= room;
      const place = { x: left + LABEL_PADDING, y: y + FLAME_ROW - 6 };
      element.append(svg("text", place, fitLabel(name.label, fits)));
    }
    const match = hidesMatch ? MATCH.inFullName : this.#matcher?.(name);
    if (match !== undefined) element.classList.add(match === MATCH.none ? "miss" : "match");
    element.classList.toggle("faint", match === MATCH.inFullName);
    element.classList.toggle("above", isAbove);
    element.classList.toggle("marked", name === this.#marked);
    element.classList.toggle("cursor", frame === this.#cursor);
    return element;
  }

  /** @param {Event} event */
  #boxAt(event) {
    const element = event.target instanceof Element && event.target.closest(".frame");
    return element ? this.#drawn.get(element) : undefined;
  }

  /** @param {Frame} frame */
  #boxOf(frame) {
    return [...this.#drawn.values()].find((box) => box.frame === frame);
  }

  /** @param {Event} event */
  #hover(event) {
    const box = this.#boxAt(event);
    if (box && event.target instanceof Element && !event.target.firstChild)
      event.target.append(svg("title", {}, box.frame.name.full));
    this.#tell(box?.frame ?? this.#cursor);
  }

  /** @param {Frame} frame */
  #tell({ name, width, self, count, parent }) {
    const unit = this.#unit;
    const facts = [`${amountText(unit, width)} (${shareText(width, this.#zooms[0].frame.width)})`];
    if (name.isFunction && self !== undefined) facts.push(`self ${amountText(unit, self)}`);
    if (name.isFunction && count && !unit.sampled) facts.push(countOf(count, "call"));
    const hint = parent ? "" : "Click a frame to zoom, or use the arrow keys, Enter and Escape.";
    this.#status.replaceChildren(
      html("div", {}, html("b", {}, name.label), html("span", {}, facts.join(" · "))),
      html("small", {}, name.isFunction ? name.full : hint),
    );
  }

  /** @param {Zoom} zoom */
  #zoom(zoom) {
    const zooms = [...this.#zooms.filter((outer) => leadsTo(outer, zoom)), zoom];
    const { name } = zoom.frame;
    this.#onZoom(zoomText(zooms), name.isFunction && zoom.first < 0 ? name : undefined);
  }

  /** @param {Frame} frame */
  #moveCursor(frame) {
    if (!this.#boxOf(frame) && frame.parent) {
      const first = frame.parent.children.indexOf(frame);
      this.#zoom(
        frame.parent.children.length > 1 ? { frame: frame.parent, first } : { frame, first: -1 },
      );
    }
    this.#cursor = frame;
    for (const [element, box] of this.#drawn)
      element.classList.toggle("cursor", box.frame === frame);
    this.#reveal(frame);
    this.#tell(frame);
  }

  /** @param {Frame} frame */
  #reveal({ depth }) {
    const { scrollTop, clientHeight } = this.#scroller;
    const [top, bottom] = [depth - 1, depth + 2].map((row) => row * FLAME_ROW);
    this.#scroller.scrollTop = Math.min(Math.max(scrollTop, bottom - clientHeight), top);
    this.element.scrollIntoView({ block: "nearest" });
  }
}
