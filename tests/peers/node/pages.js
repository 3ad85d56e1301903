// usage: pages.js NAME   Uses the pages that test_pages.py has made, in which NAME is a function.
import assert from "node:assert/strict";
import { browse } from "./browser.js";

const hostile = process.argv[2];

const texts = (page, selector) => page.locator(selector).allTextContents();
const text = (page, selector) => page.locator(selector).textContent();
const frame = (page, label) => page.locator(".frame", { hasText: label }).first();
const listed = (page) => texts(page, "#rows .leaf");
const sortBy = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function shareOfGraph(page, label) {
  const width = (name) => frame(page, name).locator("rect").getAttribute("width");
  return Math.round((100 * (await width(label))) / (await width("all")));
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function zooms(page) {
  assert.equal(await shareOfGraph(page, "parse"), 25);
  await frame(page, "parse").click();
  assert.equal(await shareOfGraph(page, "parse"), 100);
  assert.equal(await shareOfGraph(page, "read"), 60);
  assert.equal(await frame(page, "draw").count(), 0);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.equal(await shareOfGraph(page, "parse"), 25);

  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await shareOfGraph(page, "draw"), 100);
  assert.match(await text(page, ".flame-status"), /draw40 ns \(20.0%\) · self 25 ns · 1 call/);
  await press(page, "Escape");
  assert.equal(await shareOfGraph(page, "draw"), 20);
}

async function searches(page) {
  await press(page, "/");
  await page.keyboard.type("READ");
  assert.deepEqual(await texts(page, ".match"), ["read", "read"]);
  assert.equal(await text(page, ".flame-found"), "22.5% in matching frames");
  const field = page.getByRole("searchbox");
  await field.fill("/^(main|draw)$/");
  assert.equal(await text(page, ".flame-found"), "50.0% in matching frames");
  await field.fill("/(/");
  assert.equal(await page.locator("input:invalid").count(), 1);
  await field.fill("onerror");
  await page.locator(".match").click();
  assert.equal(await text(page, ".flame-status small"), hostile);
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "Escape");
  await field.fill("");
}

async function sortsAndFilters(page) {
  assert.deepEqual(await listed(page), ["</script>", "read", "draw", "parse", "main"]);
  await sortBy(page, "Total");
  assert.deepEqual(await listed(page), ["main", "</script>", "parse", "read", "draw"]);
  await sortBy(page, "Total");
  assert.deepEqual(await listed(page), ["draw", "read", "parse", "main", "</script>"]);
  await sortBy(page, "Function");
  assert.deepEqual(await listed(page), ["</script>", "draw", "main", "parse", "read"]);
  assert.equal(await text(page, "[aria-sort=ascending]"), "Function");
  await page.getByRole("searchbox").fill("r");
  assert.deepEqual(await listed(page), ["</script>", "draw", "parse", "read"]);
  await page.getByRole("searchbox").fill("");
}

async function showsDetails(page) {
  assert.equal(await text(page, "#details code"), hostile);
  await page.locator("#rows button", { hasText: "read" }).press("Enter");
  assert.deepEqual(await texts(page, "[aria-label=Callers] li"), ["parse1×30 ns", "draw1×15 ns"]);
  assert.deepEqual(await texts(page, ".histogram title"), [
    "1 call from 14 ns to 16 ns",
    "1 call from 28 ns to 32 ns",
  ]);
  await page.locator("[aria-label=Callers] button", { hasText: "draw" }).click();
  assert.equal(await text(page, "#details h2"), "draw");
  assert.deepEqual(await texts(page, "[aria-label=Callees] .leaf"), ["read"]);
}

async function picksThread(page) {
  await page.getByRole("combobox").selectOption("thread 1: 50.0%");
  assert.deepEqual(await listed(page), ["draw", "main", "parse", "read"]);
  assert.equal(await shareOfGraph(page, "parse"), 50);
  assert.match(await text(page, "#summary"), /Time in calls100 nsCalls5/);
}

async function adapts(page) {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  assert.equal(await background(), light);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.waitForFunction(() => document.querySelector(".flame").clientWidth < 360);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

async function showsDamage(page) {
  assert.match(await text(page, "#summary"), /Repaired/);
  assert.match(await text(page, "#repairs"), /first at offset 64 of trace.xray/);
  assert.match(await text(page, "#details"), /1 unfinished call/);
}

async function showsSamples(page) {
  assert.match(await text(page, "#summary"), /Samples30/);
  assert.deepEqual(await texts(page, "#columns th"), ["Function", "Module", "Self", "Total"]);
  assert.deepEqual((await listed(page)).slice(0, 2), ["checksum", "parse"]);
  assert.equal(await page.locator("#layout figure > svg:visible").count(), 2);
}

async function joinsNarrowFrames(page) {
  assert.equal(await shareOfGraph(page, "5,000 frames too narrow to draw"), 50);
}

async function showsNothing(page) {
  assert.equal(await text(page, "#details h2"), "No calls");
  assert.match(await text(page, "#summary"), /Trace.*Filtered/);
  assert.match(await text(page, "#caption"), /Made with --include nothing/);
}

async function doubtsTheMap(page) {
  assert.match(await text(page, "#summary"), /TraceWarnings/);
  assert.match(await text(page, "#caption"), /Warning: .*other.yaml/);
}

async function followsTheMetric(page) {
  assert.match(await text(page, "#summary"), /Samples10page-faults1,208/);
  assert.equal((await texts(page, "#rows tr"))[0], "raredemo1,20099.3%1,20099.3%");
  assert.match(await text(page, ".flame-status"), /1,208 page-faults/);
}

async function marksUnwoundCalls(page) {
  assert.deepEqual(await texts(page, "#rows .name"), ["funwound", "main"]);
  assert.match(await text(page, "#summary"), /Time in calls3.74 µs/);
}

const inTurn =
  (...steps) =>
  async (page) => {
    for (const step of steps) await step(page);
  };

await browse([
  ["report.html", inTurn(sortsAndFilters, showsDetails, zooms, searches, picksThread, adapts)],
  ["flame.svg", inTurn(zooms, searches)],
  ["narrow.svg", joinsNarrowFrames],
  ["damaged.html", showsDamage],
  ["samples.html", showsSamples],
  ["empty.html", showsNothing],
  ["wrong-map.html", doubtsTheMap],
  ["uneven.html", followsTheMetric],
  ["unwound.html", marksUnwoundCalls],
]);
