// Opens pages in headless Chromium. It fails if one logs, opens a dialog or loads anything.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

async function visit(browser, path, use) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const address = pathToFileURL(path).href;
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.goto(address);
  try {
    await use(page);
  } finally {
    assert.deepEqual(faults, [], path);
  }
  await page.close();
}

/** Takes pairs of a file and what to do with its page. */
export async function browse(visits) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  try {
    for (const [path, use] of visits) await visit(browser, path, use);
  } finally {
    await browser.close();
  }
}
