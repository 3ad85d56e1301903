// What the flame graph, the table and the details show.
import assert from "node:assert/strict";
import { WIDE } from "./browser.js";

export const listed = (tab) => tab.texts("#rows .leaf");
export const sortBy = (tab, heading) => tab.click("#columns button", heading);

export async function shareOfGraph(tab, label) {
  const [frame, all] = [await tab.box(".frame", label), await tab.box(".frame", "all")];
  return Math.round((100 * frame.width) / all.width);
}

export async function zooms(tab) {
  assert.equal(await shareOfGraph(tab, "parse"), 25);
  await tab.click(".frame", "parse");
  assert.equal(await shareOfGraph(tab, "parse"), 100);
  assert.equal(await shareOfGraph(tab, "read"), 60);
  assert(!(await tab.texts(".frame text")).includes("draw"));
  await tab.click(".flame-reset");
  assert.equal(await shareOfGraph(tab, "parse"), 25);

  await tab.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await shareOfGraph(tab, "draw"), 100);
  assert.match(await tab.text(".flame-status"), /draw40 ns \(20.0%\) · self 25 ns · 1 call/);
  await tab.press("ArrowDown", "Enter", "Escape");
  assert.equal(await shareOfGraph(tab, "draw"), 100);
  assert((await shareOfGraph(tab, "read")) < 40);
  await tab.press("Escape");
  assert.equal(await shareOfGraph(tab, "draw"), 20);
}

export async function searches(tab, { hostile }) {
  await tab.search("READ");
  assert.deepEqual(await tab.texts(".match text"), ["read", "read"]);
  assert.equal(await tab.text(".flame-found"), "22.5% in matching frames");
  await tab.search("/^(main|draw)$/");
  assert.equal(await tab.text(".flame-found"), "50.0% in matching frames");
  await tab.search("/(/");
  assert((await tab.box(".search-error")).isSeen);
  await tab.search("onerror");
  await tab.click(".match");
  assert.equal(await tab.text(".flame-status small"), hostile);
  assert.deepEqual(await tab.texts("img"), []);
  await tab.press("Escape");
  await tab.search("");
}

export async function sortsAndFilters(tab) {
  assert.deepEqual(await listed(tab), ["</script>", "read", "draw", "parse", "main"]);
  await sortBy(tab, "Total");
  assert.deepEqual(await listed(tab), ["main", "</script>", "parse", "read", "draw"]);
  await sortBy(tab, "Total");
  assert.deepEqual(await listed(tab), ["draw", "read", "parse", "main", "</script>"]);
  await sortBy(tab, "Function");
  assert.deepEqual(await listed(tab), ["</script>", "draw", "main", "parse", "read"]);
  assert.equal(await tab.text("[aria-sort=ascending]"), "Function");
  await tab.search("r");
  assert.deepEqual(await listed(tab), ["</script>", "draw", "parse", "read"]);
  await tab.search("");
}

export async function showsDetails(tab, { hostile }) {
  assert.equal(await tab.text("#details code"), hostile);
  await tab.click("#rows button", "read");
  assert.deepEqual(await tab.texts("[aria-label=Callers] li"), ["parse1×30 ns", "draw1×15 ns"]);
  assert.deepEqual(await tab.texts(".histogram title"), [
    "1 call from 14 ns to 16 ns",
    "1 call from 28 ns to 32 ns",
  ]);
  await tab.click("[aria-label=Callers] button", "draw");
  assert.equal(await tab.text("#details h2"), "draw");
  assert.deepEqual(await tab.texts("[aria-label=Callees] .leaf"), ["read"]);
}

export async function picksThread(tab) {
  assert.equal((await tab.texts("#thread option"))[1], "thread 1: 50.0%");
  await tab.pick("#thread", "1:1");
  assert.deepEqual(await listed(tab), ["draw", "main", "parse", "read"]);
  assert.equal(await shareOfGraph(tab, "parse"), 50);
  assert.match(await tab.text("#summary"), /Time in calls100 nsCalls5/);
}

export async function turnsBottomUp(tab) {
  await tab.click("#bottom-up");
  assert.equal(await shareOfGraph(tab, "read"), 45);
  await tab.click(".frame", "read");
  assert.deepEqual([await shareOfGraph(tab, "parse"), await shareOfGraph(tab, "draw")], [67, 33]);
  await tab.click("#top-down");
}

export async function adapts(tab) {
  const background = () => tab.page.evaluate(() => getComputedStyle(document.body).background);
  const light = await background();
  await tab.click("#theme");
  assert.notEqual(await background(), light);
  await tab.resize({ width: 360, height: 700 });
  await tab.page.waitForFunction(() => document.querySelector(".flame").clientWidth < 360);
  assert(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await tab.resize(WIDE);
}

export async function showsDamage(tab) {
  assert.match(await tab.text("#summary"), /Repaired/);
  assert.match(await tab.text("#repairs"), /offset 64 of trace.xray.gz, once unpacked/);
  assert.match(await tab.text("#details"), /1 unfinished call/);
}

export async function marksUnwoundCalls(tab) {
  assert.deepEqual(await tab.texts("#rows .name"), ["main", "gunwound", "f"]);
  assert.match(await tab.text("#summary"), /Time in calls3.74 µs/);
}

export async function followsTheMetric(tab) {
  assert.match(await tab.text("#summary"), /Samples10page-faults1,208/);
  assert.deepEqual(await tab.texts("#columns th"), ["Function", "Module", "Self", "Total"]);
  assert.equal(await tab.text("#rows tr"), "raredemo1,20099.3%1,20099.3%");
  assert.match(await tab.text(".flame-status"), /1,208 page-faults/);
  assert.equal((await tab.texts("#layout:not([hidden]) figure > svg")).length, 2);
}

export async function showsNothing(tab) {
  assert.equal(await tab.text("#details h2"), "No calls");
  assert.match(await tab.text("#summary"), /Trace.*Filtered/);
  assert.match(await tab.text("#caption"), /Made with --include nothing/);
}

export async function doubtsTheMap(tab) {
  assert.match(await tab.text("#summary"), /TraceWarnings/);
  assert.match(await tab.text("#caption"), /Warning: .*other.yaml/);
}
