// Puts the page together, and keeps its parts on the same thread, search and function.
import { byId, captionElement, embeddedData, html } from "../../../sdk/views/web/elements.js";
import { countText, shareText } from "../../../sdk/views/web/figures.js";
import { FlameGraph } from "../../../sdk/views/web/flame.js";
import { readNames, searchField } from "../../../sdk/views/web/names.js";
import { Details } from "./details.js";
import { showHealth, showSummary } from "./health.js";
import { FunctionTable } from "./table.js";
import { readView, variantsOf } from "./view.js";

/** @import {Caption} from "../../../sdk/views/web/elements.js" */
/** @import {Unit} from "../../../sdk/views/web/figures.js" */
/** @import {KeyData, Name, NameData} from "../../../sdk/views/web/names.js" */
/** @import {Health} from "./health.js" */
/** @import {Row, ViewData} from "./view.js" */

/**
 * @typedef {{unit: Unit, health: Health, caption: Caption, threads: number, views: ViewData[],
 *   names: NameData[], keys: KeyData[]}} ReportData
 */

/**
 * @param {ReportData} data
 * @param {Name[]} names
 * @param {(index: number) => void} onPick
 */
function showThreadPicker({ views, threads }, names, onPick) {
  const picker = /** @type {HTMLSelectElement} */ (byId("thread"));
  const options = views.slice(1).map((view) => {
    const share = shareText(view.total, views[0].total);
    return html("option", {}, `${names[view.name].label}: ${share}`);
  });
  picker.append(html("option", {}, "All threads"), ...options);
  if (threads > options.length) {
    const rest = `and ${countText(threads - options.length)} less busy`;
    picker.append(html("option", { disabled: "" }, rest));
  }
  picker.hidden = !options.length;
  picker.addEventListener("change", () => onPick(picker.selectedIndex));
}

function switchTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Health} health */
function showFixedParts(health) {
  byId("title").textContent = document.title;
  const formats = new Set(health.inputs.map((input) => input.format));
  byId("subtitle").textContent = [...formats].join(", ");
  byId("theme").addEventListener("click", switchTheme);
  showHealth(health);
  const pictures = document.querySelector("template");
  if (pictures) byId("layout").append(pictures.content);
  byId("layout").hidden = !pictures;
}

/** @param {Row[]} rows */
function costliest(rows) {
  return rows.length ? rows.reduce((best, row) => (row.self > best.self ? row : best)) : undefined;
}

/** @param {ReportData} data */
function start(data) {
  const { unit, health } = data;
  const names = readNames(data.names, data.keys);
  const variants = variantsOf(names);
  let view = readView(data.views[0], names, variants);
  /** @type {Name | undefined} */
  let chosen;
  const graph = new FlameGraph(view.frames, names, unit, choose);
  const details = new Details(unit, choose);
  const table = new FunctionTable(view, unit, (name) => {
    choose(name);
    details.reveal();
  });

  /** @param {Name | undefined} name */
  function choose(name) {
    chosen = name;
    details.show(view, name);
    if (!name) return;
    graph.mark(name);
    table.mark(name);
  }

  /** @param {number} index */
  function showView(index) {
    view = readView(data.views[index], names, variants);
    showSummary(data, view, index ? 1 : data.threads);
    table.show(view);
    graph.show(view.frames);
    choose(view.rows.some((row) => row.name === chosen) ? chosen : costliest(view.rows)?.name);
  }

  const search = searchField(names, (matches) => {
    graph.highlight(matches);
    table.filter(matches);
  });
  byId("search").replaceWith(search);
  byId("flame-heading").append(graph.tools);
  byId("flame").append(graph.element);
  showFixedParts(health);
  byId("caption").append(captionElement(data.caption));
  showThreadPicker(data, names, showView);
  showView(0);
}

start(embeddedData());
