// The timeline, and what leads to it.
import assert from "node:assert/strict";
import { listed, shareOfGraph } from "./figures.js";

// As in lanes.js.
const LANE = { heading: 22, row: 17, gap: 4 };

/** A point on the timeline, below lanes that have `rowsAbove`. */
async function pointAt(tab, share, depth, ...rowsAbove) {
  const { x, y, width } = await tab.box("#lanes-canvas", "", true);
  const above = rowsAbove.reduce((sum, rows) => sum + LANE.heading + rows * LANE.row + LANE.gap, 0);
  return [x + share * width, y + above + LANE.heading + (depth + 0.5) * LANE.row];
}

async function shownTimes(tab) {
  await tab.page.waitForFunction(() => location.hash.includes("time="));
  // The address follows after a pause; a step of history writes it at once.
  await tab.click("#columns button", "Calls");
  const hash = await tab.page.evaluate(() => location.hash.slice(1));
  const [from, to] = new URLSearchParams(hash).get("time").split("-").map(Number);
  return { from, span: to - from };
}

export async function reachesRehashInThreeClicks(tab, { p999 }) {
  await tab.click("#rows button", "handle_request");
  assert.match(await tab.text(".causes li"), /% in cache_lookup > rehash, which runs in 3 of/);
  await tab.click("#percentiles button[title$='p99.9']", p999);
  assert.match(await tab.text("#call"), new RegExp(`handle_requestDuration${p999}`));
  await tab.clickAt(...(await pointAt(tab, 0.5, 3, 1)));
  assert.match(await tab.text("#call"), /Call ofrehash/);
  assert.equal(await tab.text("#details h2"), "rehash");
}

export async function goesToCalls(tab, { longest }) {
  await tab.click("#rows button", "handle_request");
  const ways = [".histogram .pickable:last-of-type", "[aria-label='Slowest calls'] button"];
  for (const way of [...ways, ".heat rect:last-of-type"]) {
    await tab.click("#whole-run");
    await tab.clickAt(...(await pointAt(tab, 0.5, 0)));
    await tab.click("#rows button", "handle_request");
    await tab.click(way);
    const duration = ways.includes(way) ? longest : "\\d{3} µs";
    assert.match(await tab.text("#call"), new RegExp(`handle_requestDuration${duration}`), way);
    assert((await tab.box("#lanes-canvas")).isSeen);
  }
}

export async function zoomsAndPans(tab) {
  await tab.click("#whole-run");
  const middle = await pointAt(tab, 0.5, 1, 1);
  await tab.page.mouse.move(...middle.map(Math.round));
  for (let turn = 0; turn < 5; turn++) await tab.page.mouse.wheel({ deltaY: -400 });
  const close = await shownTimes(tab);
  assert(close.span < 1e6);
  await tab.press("w", "w", "d");
  const closer = await shownTimes(tab);
  assert(Math.abs(closer.span * 2.25 - close.span) < 1 && closer.from > close.from);
  await tab.press("a", "s", "s");
  assert(Math.abs((await shownTimes(tab)).from - close.from) < 1);
  await tab.drag(await pointAt(tab, 0.75, 1), await pointAt(tab, 0.25, 1));
  assert(Math.abs((await shownTimes(tab)).from - close.from - close.span / 2) < close.span / 100);
  const shown = await tab.text("#shown");
  await tab.reload();
  assert.equal(await tab.text("#shown"), shown);
}

export async function showsOtherThreads(tab) {
  await tab.click("#rows button", "late");
  await tab.click("[aria-label='Slowest calls'] button");
  assert.match(await tab.text("#call"), /Call oflateDuration300 ns.*thread 1.*arg.07/);
  await tab.clickAt(...(await pointAt(tab, 0.5, 0, 1)));
  assert.match(await tab.text("#call"), /Call ofother.*thread 2/);
  await tab.click("#whole-run");
}

export async function selectsRange(tab) {
  assert.deepEqual(await listed(tab), ["other", "early", "late"]);
  const { x, y, width } = await tab.box("#ruler", "", true);
  await tab.drag([x + 0.7 * width, y + 15], [x + width + 9, y + 15]);
  assert.deepEqual((await listed(tab)).sort(), ["late", "other"]);
  assert.equal(await shareOfGraph(tab, "late"), 50);
  await tab.click("#range");
  assert.equal(await shareOfGraph(tab, "late"), 20);
}

export async function groupsByArgument(tab) {
  await tab.pickAndLoad("#by", "function,arg.0");
  assert.equal((await listed(tab)).filter((label) => label.startsWith("late")).length, 2);
  assert.match(await tab.text("#caption"), /--by function,arg.0/);
}

export async function showsSpansAndLines(tab) {
  await tab.clickAt(...(await pointAt(tab, 0.3, 1)));
  assert.match(await tab.text("#call"), /Samples in a row ofparse.*Sourceserver.c:21/);
  await tab.click("#rows button", "checksum");
  assert.match(await tab.text("[aria-label='Hot lines']"), /server.c:19F void checksum\(void\)/);
}

export async function picksMetric(tab) {
  assert.match(await tab.text("#rows tr"), /^checksumserver2,000,000/);
  await tab.pickAndLoad("#metric", "samples");
  assert.match(await tab.text("#rows tr"), /^checksumserver2066.7%/);
}
