// A flame graph with its roots at the top, for mouse, touch and keyboard.
import { button, html, svg } from "./elements.js";
import { amountText, countOf, shareText } from "./figures.js";

/** @import {Unit} from "./figures.js" */
/** @import {Matches, Name} from "./names.js" */

/**
 * @typedef {object} Frame
 * @property {Name} name
 * @property {number} depth
 * @property {number} width
 * @property {number} self
 * @property {number} count
 * @property {Frame | undefined} parent
 * @property {Frame[]} children
 */

const ROW = 19;
const LABEL_PADDING = 4;
const NARROWEST_FRAME = 0.4;
const NARROWEST_LABEL = 28;
const LEGEND = [
  ["own2", "program"],
  ["library2", "standard library"],
  ["nameless", "no symbol"],
  ["waiting", "off CPU"],
  ["remainder", "not drawn"],
];

/**
 * @param {number[]} data as xh_put_flame_frames writes it
 * @param {Name[]} names
 */
function readFrames(data, names) {
  /** @type {Frame[]} */
  const path = [];
  for (let at = 0; at < data.length; at += 5) {
    const [name, depth, width, self, count] = data.slice(at, at + 5);
    const parent = path[depth - 1];
    path[depth] = { name: names[name], depth, width, self, count, parent, children: [] };
    parent?.children.push(path[depth]);
  }
  return path[0];
}

/**
 * The part of the frame that is in or below a matching one.
 * @param {Frame} root
 * @param {Set<Name>} matches
 */
function matchedWidth(root, matches) {
  let width = 0;
  const pending = [root];
  for (let frame; (frame = pending.pop()); ) {
    if (matches.has(frame.name)) width += frame.width;
    else for (const child of frame.children) pending.push(child);
  }
  return width;
}

/**
 * Joins the narrow ones, so that the room they take does not pass for the parent's self time.
 * @param {Frame} parent
 * @param {number} least
 * @returns {Frame[]}
 */
function visibleChildren(parent, least) {
  const wide = parent.children.filter((frame) => frame.width >= least);
  const narrow = parent.children.filter((frame) => frame.width < least);
  const width = narrow.reduce((sum, frame) => sum + frame.width, 0);
  if (width < least) return wide;
  const label = `${countOf(narrow.length, "frame")} too narrow to draw`;
  const name = { label, full: label, colour: "remainder", key: "", module: "", isFunction: false };
  return [...wide, { ...narrow[0], name, width, children: [] }];
}

/**
 * The end of a name says the most, so namespaces go first.
 * @param {string} label
 * @param {(text: string) => boolean} fits
 */
function fitLabel(label, fits) {
  while (!fits(label) && label.includes("::")) label = label.slice(label.indexOf("::") + 2);
  if (fits(label)) return label;
  let length = 0;
  while (fits(`${label.slice(0, length + 1)}…`)) length++;
  return length > 1 ? `${label.slice(0, length)}…` : "";
}

export class FlameGraph {
  /** @type {Map<Element, Frame>} */
  #drawn = new Map();
  /** @type {Matches} */
  #matches = null;
  /** @type {Name | undefined} */
  #marked;
  #names;
  #unit;
  #onChoose;
  #root;
  #zoomed;
  #cursor;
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
  #reset = button(() => this.#zoom(this.#root), { class: "flame-reset" }, "Reset zoom");
  tools = html("div", { class: "flame-tools" }, this.#found, this.#reset, this.#legend);
  element = html("div", { class: "flame-view" }, this.#scroller, this.#status);

  /**
   * @param {number[]} frames
   * @param {Name[]} names
   * @param {Unit} unit
   * @param {(name: Name) => void} [onChoose] told of the function that the user zooms to
   */
  constructor(frames, names, unit, onChoose) {
    this.#names = names;
    this.#unit = unit;
    this.#onChoose = onChoose;
    this.#root = this.#zoomed = this.#cursor = readFrames(frames, names);
    this.#scroller.addEventListener("click", (event) => {
      const frame = this.#frameAt(event);
      if (frame) this.#choose(frame);
    });
    this.#scroller.addEventListener("pointerover", (event) => this.#tell(this.#frameAt(event)));
    this.#scroller.addEventListener("pointerleave", () => this.#tell());
    this.#scroller.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.#scroller);
    this.#tell();
  }

  /** @param {number[]} frames */
  show(frames) {
    this.#root = readFrames(frames, this.#names);
    this.#zoom(this.#root);
  }

  /** @param {Matches} matches */
  highlight(matches) {
    this.#matches = matches;
    this.draw();
  }

  /** @param {Name} name outlined wherever it occurs */
  mark(name) {
    this.#marked = name;
    for (const [element, frame] of this.#drawn)
      element.classList.toggle("marked", frame.name === name);
  }

  draw() {
    const width = this.#scroller.clientWidth;
    if (this.#ruler) this.#ruler.font = getComputedStyle(this.#picture).font;
    this.#drawn.clear();
    this.#picture.replaceChildren();
    for (let above = this.#zoomed.parent; above; above = above.parent)
      this.#drawFrame(above, 0, width).classList.add("above");
    const scale = width / (this.#zoomed.width || 1);
    const pending = [{ frame: this.#zoomed, left: 0, width }];
    let deepest = 0;
    for (let next; (next = pending.pop()); ) {
      this.#drawFrame(next.frame, next.left, next.width);
      deepest = Math.max(deepest, next.frame.depth);
      let left = next.left;
      for (const frame of visibleChildren(next.frame, NARROWEST_FRAME / scale)) {
        pending.push({ frame, left, width: frame.width * scale });
        left += frame.width * scale;
      }
    }
    this.#picture.setAttribute("width", String(width));
    this.#picture.setAttribute("height", String((deepest + 1) * ROW));
    this.#drawTools();
  }

  #fit() {
    if (this.#picture.getAttribute("width") !== String(this.#scroller.clientWidth)) this.draw();
  }

  /**
   * @param {Frame} frame
   * @param {number} left
   * @param {number} width
   */
  #drawFrame(frame, left, width) {
    const { name } = frame;
    const y = frame.depth * ROW;
    const box = { x: left, y, width: width > 3 ? width - 1 : width, height: ROW - 1, rx: 2 };
    const element = svg("g", { class: `frame ${name.colour}` }, svg("rect", box));
    if (width >= NARROWEST_LABEL) {
      const room = width - 2 * LABEL_PADDING;
      const fits = (/** @type {string} */ text) =>
        (this.#ruler?.measureText(text).width ?? text.length * 7) <= room;
      const place = { x: left + LABEL_PADDING, y: y + ROW - 6 };
      element.append(svg("text", place, fitLabel(name.label, fits)));
    }
    if (this.#matches) element.classList.add(this.#matches.has(name) ? "match" : "miss");
    element.classList.toggle("marked", name === this.#marked);
    element.classList.toggle("cursor", frame === this.#cursor);
    this.#drawn.set(element, frame);
    return this.#picture.appendChild(element);
  }

  #drawTools() {
    const root = this.#root;
    this.#reset.hidden = this.#zoomed === root;
    this.#found.textContent = this.#matches
      ? `${shareText(matchedWidth(root, this.#matches), root.width)} in matching frames`
      : "";
    const kind = (/** @type {string} */ colour) => colour.replace(/\d$/, "");
    const seen = new Set(Array.from(this.#drawn.values(), (frame) => kind(frame.name.colour)));
    const keys = LEGEND.filter(([colour]) => seen.has(kind(colour))).map(([colour, meaning]) => {
      const size = { width: 10, height: 10 };
      const swatch = svg("svg", size, svg("rect", { ...size, class: colour, rx: 2 }));
      return html("span", {}, swatch, meaning);
    });
    this.#legend.replaceChildren(...(keys.length > 1 ? keys : []));
  }

  /** @param {Event} event */
  #frameAt(event) {
    const element = event.target instanceof Element && event.target.closest(".frame");
    return element ? this.#drawn.get(element) : undefined;
  }

  /** @param {Frame} [frame] */
  #tell(frame = this.#cursor) {
    const { name, width, self, count } = frame;
    const unit = this.#unit;
    const facts = [`${amountText(unit, width)} (${shareText(width, this.#root.width)})`];
    if (name.isFunction) facts.push(`self ${amountText(unit, self)}`);
    if (name.isFunction && !unit.sampled) facts.push(countOf(count, "call"));
    const hint = frame.parent ? "" : "Click a frame to zoom, or use the arrow keys and Enter.";
    this.#status.replaceChildren(
      html("div", {}, html("b", {}, name.label), html("span", {}, facts.join(" · "))),
      html("small", {}, name.full === name.label ? hint : name.full),
    );
  }

  /** @param {Frame} frame */
  #choose(frame) {
    this.#zoom(frame);
    if (frame.name.isFunction) this.#onChoose?.(frame.name);
  }

  /** @param {Frame} frame */
  #zoom(frame) {
    this.#zoomed = this.#cursor = frame;
    if (document.activeElement === this.#reset) this.#scroller.focus({ preventScroll: true });
    this.draw();
    this.#tell();
    this.#scroller.scrollTop = (frame.depth - 3) * ROW;
  }

  /** @param {Frame} frame */
  #moveCursor(frame) {
    this.#cursor = frame;
    if (![...this.#drawn.values()].includes(frame)) {
      this.#zoomed = frame;
      this.draw();
    }
    for (const [element, drawn] of this.#drawn)
      if (element.classList.toggle("cursor", drawn === frame))
        element.scrollIntoView({ block: "nearest" });
    this.#tell();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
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
    else if (event.key === "Enter" || event.key === " ") this.#choose(cursor);
    else if (event.key === "Escape") this.#zoom(this.#root);
    else return;
    event.preventDefault();
  }
}
