// Opens pages in a headless browser. It fails if one logs, opens a dialog or loads from elsewhere.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

// Neither may look up any name, so all they can reach is files and 127.0.0.1.
const BROWSERS = {
  chromium: {
    programs: "command -v chromium",
    browser: "chrome",
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ],
  },
  firefox: {
    programs: "command -v firefox-esr || command -v firefox",
    browser: "firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.connectivity-service.enabled": false,
      "dom.ipc.processPrelaunch.enabled": false,
    },
  },
};
const PATIENCE = 60_000;
export const WIDE = { width: 1400, height: 900 };

/** A page, used as a person would. Each action waits until the page has settled. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  async settle() {
    await this.page.evaluate(async () => {
      const frame = () => new Promise(requestAnimationFrame);
      do await frame();
      while (document.querySelector("[aria-busy=true]"));
    });
  }

  async open(address) {
    await this.page.goto(address.startsWith("http") ? address : pathToFileURL(address).href);
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  async back() {
    await this.page.evaluate(() => {
      history.back();
      return new Promise((done) => addEventListener("popstate", () => done(), { once: true }));
    });
    await this.settle();
  }

  async resize(size) {
    await this.page.setViewport(size);
    await this.settle();
  }

  texts(selector) {
    return this.page.evaluate(
      (all) => [...document.querySelectorAll(all)].map((element) => element.textContent),
      selector,
    );
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  /** The box of the first element that has this text, and whether a user can see its middle. */
  async box(selector, text = "", scrolls = false) {
    const box = await this.page.evaluate(
      (all, wanted, mayScroll) => {
        const elements = [...document.querySelectorAll(all)];
        const element = elements.find((each) => each.textContent.includes(wanted));
        if (!element) return undefined;
        if (mayScroll) element.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = element.getBoundingClientRect();
        const isSeen = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        return { x, y, width, height, isSeen };
      },
      selector,
      text,
      scrolls,
    );
    return box ?? assert.fail(`no ${selector} has the text "${text}"`);
  }

  async click(selector, text) {
    const { x, y, width, height } = await this.box(selector, text, true);
    await this.clickAt(x + width / 2, y + height / 2);
  }

  async clickAt(x, y) {
    await this.page.mouse.click(Math.round(x), Math.round(y));
    await this.settle();
  }

  async drag([fromX, fromY], [toX, toY]) {
    const { mouse } = this.page;
    await mouse.move(Math.round(fromX), Math.round(fromY));
    await mouse.down();
    await mouse.move(Math.round(toX), Math.round(toY), { steps: 2 });
    await mouse.up();
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async search(text) {
    await this.page.evaluate(() => document.activeElement?.blur());
    await this.page.keyboard.press("/");
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type(text);
    await this.settle();
  }

  async pick(selector, value) {
    await this.page.select(selector, value);
    await this.settle();
  }

  /** For a choice that loads the page anew. */
  async pickAndLoad(selector, value) {
    await Promise.all([
      this.page.waitForFunction(() => !window.isOld, { polling: 50 }),
      this.page.$eval(
        selector,
        (picker, chosen) => {
          window.isOld = true;
          picker.value = chosen;
          picker.dispatchEvent(new Event("change"));
        },
        value,
      ),
    ]);
    await this.page.waitForSelector("body[aria-busy=false]");
    await this.settle();
  }
}

/** Hands `use` a tab of "chromium" or "firefox". */
export async function browse(name, use) {
  const { programs, ...options } = BROWSERS[name];
  const executablePath = execFileSync("sh", ["-c", programs]).toString().trim();
  const browser = await puppeteer.launch({ executablePath, timeout: 2 * PATIENCE, ...options });
  const faults = [];
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("console", (message) => faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => {
      if (!/^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url())) faults.push(request.url());
    });
    await page.setViewport(WIDE);
    await use(new Tab(page));
  } finally {
    await browser.close();
    assert.deepEqual(faults, []);
  }
}
