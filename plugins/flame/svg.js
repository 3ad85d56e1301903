// Replaces the still picture with a flame graph that fills the window.
import { byId, captionElement, embeddedData, html, svg } from "../../sdk/views/web/elements.js";
import { FlameGraph } from "../../sdk/views/web/flame.js";
import { readFrames } from "../../sdk/views/web/frames.js";
import { readNames } from "../../sdk/views/web/names.js";
import { Place } from "../../sdk/views/web/place.js";
import { Search } from "../../sdk/views/web/search.js";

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
  const frames = readFrames(data.frames, readNames(data.names));
  const place = new Place(update);
  const graph = new FlameGraph(frames, data.unit, (zoom) => place.go({ zoom }));
  const search = new Search(place, (step) => graph.nextMatch(step));
  function update() {
    const isNewSearch = search.update();
    graph.show(frames, place.get("zoom"), search.matcher);
    if (isNewSearch) graph.revealMatch();
  }
  const header = html(
    "header",
    {},
    html("h1", {}, takeText("heading")),
    html("span", { class: "total" }, takeText("total")),
    graph.tools,
    search.element,
  );
  const root = document.documentElement;
  const whole = { width: "100%", height: "100%" };
  root.removeAttribute("viewBox");
  root.setAttribute("width", whole.width);
  root.setAttribute("height", whole.height);
  const body = html("body", {}, header, captionElement(data.caption ?? []), graph.element);
  document.querySelector(".caption")?.remove();
  byId("still").replaceWith(svg("foreignObject", whole, body));
  document.addEventListener("keydown", (event) => {
    if (!(event.target instanceof Element && event.target.matches("input, button")))
      graph.press(event);
  });
  update();
}

start(embeddedData());
