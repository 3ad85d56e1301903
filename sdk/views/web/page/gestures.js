// Turns the wheel, drags and keys into moves on the timeline. Places are in pixels of its canvas.

/**
 * @typedef {object} Moves
 * @property {(factor: number, x?: number) => boolean} zoom false if it could go no further
 * @property {(right: number, down: number) => void} pan
 * @property {(from: number, to: number, isDone: boolean) => void} select
 * @property {(x: number, y: number) => void} hover
 * @property {(x: number, y: number) => void} click
 * @property {() => void} fitCall
 * @property {() => void} escape
 */

const LEAST_DRAG = 4;
const KEY_ZOOM = 1.5;
const KEY_PAN = 120;

/**
 * @param {HTMLElement} element
 * @param {Moves} moves
 * @param {boolean} isRuler there a plain drag selects
 */
function followDrags(element, moves, isRuler) {
  /** @type {{x: number, y: number, lastX: number, lastY: number, selects: boolean} | undefined} */
  let drag;
  let hasMoved = false;
  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const { offsetX: x, offsetY: y } = event;
    drag = { x, y, lastX: x, lastY: y, selects: isRuler || event.shiftKey };
    hasMoved = false;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
    if (!drag) return isRuler ? undefined : moves.hover(x, y);
    hasMoved ||= Math.hypot(x - drag.x, y - drag.y) >= LEAST_DRAG;
    if (!hasMoved) return;
    if (drag.selects) moves.select(drag.x, x, false);
    else moves.pan(drag.lastX - x, drag.lastY - y);
    Object.assign(drag, { lastX: x, lastY: y });
  });
  element.addEventListener("pointerup", ({ offsetX: x, offsetY: y }) => {
    if (drag?.selects && hasMoved) moves.select(drag.x, x, true);
    else if (drag && !hasMoved && !isRuler) moves.click(x, y);
    drag = undefined;
  });
  element.addEventListener("pointercancel", () => (drag = undefined));
}

/**
 * @param {WheelEvent} event
 * @param {Moves} moves
 */
function turnWheel(event, moves) {
  const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const [x, y] = [event.deltaX * scale, event.deltaY * scale];
  // A pinch comes as small turns with the control key.
  const factor = 2 ** Math.min(Math.max(y / (event.ctrlKey ? 60 : 200), -2), 2);
  if (event.shiftKey || Math.abs(x) > Math.abs(y)) moves.pan(x || y, 0);
  // With the whole run in view, the wheel goes on to scroll the page.
  else if (!moves.zoom(factor, event.offsetX) && y > 0 && !event.ctrlKey) return;
  event.preventDefault();
}

/**
 * @param {HTMLElement} ruler
 * @param {HTMLElement} canvas
 * @param {HTMLElement} scroller
 * @param {Moves} moves
 */
export function followGestures(ruler, canvas, scroller, moves) {
  /** @type {number | undefined} */
  let pointerX;
  for (const element of [ruler, canvas]) {
    followDrags(element, moves, element === ruler);
    element.addEventListener("wheel", (event) => turnWheel(event, moves), { passive: false });
    element.addEventListener("pointermove", (event) => (pointerX = event.offsetX));
    element.addEventListener("pointerleave", () => (pointerX = undefined));
  }
  canvas.addEventListener("pointerleave", () => moves.hover(0, -Infinity));
  canvas.addEventListener("dblclick", moves.fitCall);
  scroller.addEventListener("keydown", (event) => event.key === "Escape" && moves.escape());
  // By their place on the keyboard, whatever its layout.
  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = {
    KeyW: () => moves.zoom(1 / KEY_ZOOM, pointerX),
    KeyS: () => moves.zoom(KEY_ZOOM, pointerX),
    KeyA: () => moves.pan(-KEY_PAN, 0),
    KeyD: () => moves.pan(KEY_PAN, 0),
    KeyF: moves.fitCall,
  };
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    if (!isTyping && !event.altKey && !event.ctrlKey && !event.metaKey) keys[event.code]?.();
  });
}
