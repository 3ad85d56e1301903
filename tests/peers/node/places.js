// The page keeps the user's place, and brings what was asked for into view.
import assert from "node:assert/strict";
import { WIDE } from "./browser.js";
import { listed, shareOfGraph, sortBy } from "./figures.js";

const valueOf = (tab, selector) => tab.page.$eval(selector, (control) => control.value);

async function glance(tab) {
  return {
    thread: await valueOf(tab, "#thread"),
    search: await valueOf(tab, "input"),
    summary: await tab.text("#summary"),
    rows: await listed(tab),
    frames: await tab.texts(".frame text"),
    chosen: await tab.text("#details h2"),
  };
}

export async function survivesReloadAndBack(tab) {
  const first = await glance(tab);
  await tab.pick("#thread", "1:1");
  await tab.search("a");
  await tab.click(".frame", "parse");
  const unsorted = await glance(tab);
  await sortBy(tab, "Function");
  const last = await glance(tab);
  assert.notDeepEqual(last.rows, unsorted.rows);
  const address = await tab.page.evaluate(() => location.href);
  await tab.reload();
  assert.deepEqual(await glance(tab), last);
  await tab.back();
  assert.deepEqual(await glance(tab), unsorted);
  for (let step = 0; step < 3; step++) await tab.back();
  assert.deepEqual(await glance(tab), first);
  await tab.open("empty.html");
  await tab.page.goto(address);
  await tab.settle();
  assert.deepEqual(await glance(tab), last);
  await tab.search("");
}

export async function leadsBack(tab) {
  await tab.click("#rows button", "read");
  await tab.click("[aria-label=Callers] button", "draw");
  await tab.click("#details .back", "read");
  await tab.page.waitForFunction(
    () => document.querySelector("#details h2").textContent === "read",
  );
}

export async function keepsZoomAcrossThreads(tab) {
  await tab.pick("#thread", "");
  assert.equal(await shareOfGraph(tab, "parse"), 100);
}

export async function movesWithoutAClick(tab) {
  await tab.press("ArrowDown");
  assert.equal(await tab.text(".flame-status b"), "main");
  await tab.press("ArrowUp");
}

export async function keepsItsZoom(tab) {
  await tab.click(".frame", "parse");
  await tab.reload();
  assert.equal(await shareOfGraph(tab, "parse"), 100);
  await tab.back();
  assert.equal(await shareOfGraph(tab, "parse"), 25);
}

export async function opensNarrowFrames(tab) {
  const narrow = "1,803 frames too narrow to draw";
  await tab.search("tiny1500");
  assert((await tab.texts(".match text")).some((label) => narrow.startsWith(label.slice(0, -1))));
  await tab.press("Enter");
  assert.equal(await shareOfGraph(tab, "tiny1500"), 100);
  await tab.click(".flame-reset");
  await tab.search("");
  await tab.click(".frame", "1,803 frames");
  assert((await tab.texts(".frame text")).includes("tiny0"));
  await tab.click(".frame", "1,791 frames");
  assert((await tab.texts(".frame text")).includes("tiny12"));
  await tab.press("Escape", "Escape");
  await tab.search("deepest");
  assert((await tab.box(".match")).isSeen);
}

export async function searchesConsistently(tab) {
  for (const query of ["StringRef", "/StringRef/", "/stringref/i"]) {
    await tab.search(query);
    assert.deepEqual((await listed(tab)).sort(), ["::size", "lookup"], query);
  }
  await tab.search("");
}

export async function scrollsToResults(tab) {
  await tab.click("#more");
  await tab.box("#rows tr:nth-child(100)", "", true);
  await tab.search("tiny");
  assert((await tab.box("#rows button")).isSeen);
  await tab.search("");
  await tab.resize({ width: 700, height: 300 });
  await tab.click("#rows button", "main");
  await tab.click("[aria-label=Callees] button", "level");
  assert((await tab.box("#details h2", "level")).isSeen);
  await tab.resize(WIDE);
}

export async function tabsToCallers(tab) {
  const focused = (selector) =>
    tab.page.evaluate((around) => Boolean(document.activeElement.closest(around)), selector);
  await tab.click("#rows button", "lookup");
  await tab.press("ArrowDown");
  assert(await focused("#rows tr[aria-current] + tr"));
  for (let tabs = 0; !(await focused("[aria-label=Callers]")); tabs++) {
    assert(tabs < 5);
    await tab.press("Tab");
  }
}

export async function showsWholeNames(tab, { longName }) {
  await tab.search("lookup");
  await tab.click(".match");
  await tab.click(".flame-status small");
  assert.equal(await tab.text(".flame-status small"), longName);
  const isCut = (line) => line.scrollWidth > line.clientWidth;
  assert(!(await tab.page.$eval(".flame-status small", isCut)));
}
