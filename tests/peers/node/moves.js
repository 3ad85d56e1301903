// usage: moves.js ADDRESS   Prints how many seconds each of many zooms and pans took to be painted.
import { browse } from "./browser.js";

const ZOOMS = 30;

async function timeMove(code) {
  const start = performance.now();
  document.dispatchEvent(new KeyboardEvent("keydown", { code }));
  const timeline = document.getElementById("timeline");
  while (timeline.ariaBusy === "true") await new Promise(requestAnimationFrame);
  // A task that is queued in a frame runs once that has been drawn.
  await new Promise((done) => setTimeout(done));
  return (performance.now() - start) / 1000;
}

await browse("chromium", async (tab) => {
  // The open lane has rows of the densest depths.
  const seconds = [];
  for (const place of ["", "#open=1"]) {
    await tab.open(process.argv[2] + place);
    if (place) await tab.page.$eval("#lanes", (lanes) => lanes.scrollBy(0, 250));
    await tab.settle();
    for (let zoom = 0; zoom < ZOOMS; zoom++)
      for (const code of ["KeyW", "KeyA"]) seconds.push(await tab.page.evaluate(timeMove, code));
  }
  console.log(JSON.stringify(seconds));
});
