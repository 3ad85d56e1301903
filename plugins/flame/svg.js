// Replaces the still picture with a flame graph that fills the window.
import { byId, captionElement, embeddedData, html, svg } from "../../sdk/views/web/elements.js";
import { FlameGraph } from "../../sdk/views/web/flame.js";
import { readNames, searchField } from "../../sdk/views/web/names.js";

/** @import {Caption} from "../../sdk/views/web/elements.js" */
/** @import {Unit} from "../../sdk/views/web/figures.js" */
/** @import {NameData} from "../../sdk/views/web/names.js" */

/** @param {string} id */
function takeText(id) {
  const element = byId(id);
  element.remove();
  return element.textContent ?? "";
}

/** @param {{unit: Unit, caption?: Caption, frames: number[], names: NameData[]}} data */
function start(data) {
  const names = readNames(data.names);
  const graph = new FlameGraph(data.frames, names, data.unit);
  const header = html(
    "header",
    {},
    html("h1", {}, takeText("heading")),
    html("span", {}, takeText("total")),
    graph.tools,
    searchField(names, (matches) => graph.highlight(matches)),
  );
  const root = document.documentElement;
  const whole = { width: "100%", height: "100%" };
  root.removeAttribute("viewBox");
  root.setAttribute("width", whole.width);
  root.setAttribute("height", whole.height);
  const body = html("body", {}, header, captionElement(data.caption ?? []), graph.element);
  document.querySelector(".caption")?.remove();
  byId("still").replaceWith(svg("foreignObject", whole, body));
  graph.draw();
}

start(embeddedData());
