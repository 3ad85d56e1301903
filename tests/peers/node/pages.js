// usage: pages.js BROWSER SETTINGS   Uses the pages that test_pages.py has made or serves.
import { browse } from "./browser.js";
import * as figures from "./figures.js";
import * as places from "./places.js";
import * as time from "./time.js";

const [browser, json] = process.argv.slice(2);
const settings = JSON.parse(json);

const visits = [
  [
    "report.html",
    figures.sortsAndFilters,
    figures.showsDetails,
    figures.zooms,
    figures.searches,
    figures.picksThread,
    figures.turnsBottomUp,
    figures.adapts,
  ],
  ["flame.svg", places.movesWithoutAClick, figures.zooms, figures.searches, places.keepsItsZoom],
  ["damaged.html", figures.showsDamage, figures.marksUnwoundCalls],
  ["samples.html", figures.followsTheMetric],
  ["empty.html", figures.showsNothing],
  ["wrong-map.html", figures.doubtsTheMap],
  ["report.html", places.survivesReloadAndBack, places.leadsBack, places.keepsZoomAcrossThreads],
  [
    "wide.html",
    places.opensNarrowFrames,
    places.searchesConsistently,
    places.scrollsToResults,
    places.tabsToCallers,
  ],
  ["wide.svg", places.opensNarrowFrames, places.showsWholeNames],
  ["demo.html", time.reachesRehashInThreeClicks],
  [settings.demo, time.reachesRehashInThreeClicks, time.goesToCalls, time.zoomsAndPans],
  [settings.threads, time.showsOtherThreads, time.selectsRange, time.groupsByArgument],
  [settings.samples, time.showsSpansAndLines, time.picksMetric],
];

await browse(browser, async (tab) => {
  for (const [address, ...steps] of visits) {
    try {
      await tab.open(address);
      for (const step of steps) await step(tab, settings);
    } catch (error) {
      console.error(`${address}: ${error.stack}`);
      process.exitCode = 1;
    }
  }
});
