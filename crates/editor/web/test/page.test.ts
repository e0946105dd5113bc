import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { chromium, type Response } from "playwright-core";

import { Designer } from "./designer.js";
import { cardwave, launchOptions, newProfile, samples, site } from "./stage.js";

void test("the first load is under 6 MB, all from the site, and a font comes only when it is needed", async () => {
  const profile = await newProfile();
  const responses: Response[] = [];
  profile.on("response", (response) => responses.push(response));
  const asked: string[] = [];
  profile.on("request", (request) => asked.push(request.url()));
  const designer = await Designer.begin(profile);
  const bytes = Buffer.concat(await Promise.all(responses.map((response) => response.body()))).length;
  assert.ok(bytes > 1e6 && bytes < 6e6, `${String(bytes)} bytes`);
  assert.ok(!asked.some((url) => url.includes("fonts")));

  const font = designer.page.waitForResponse(/fonts\/wqy/);
  await designer.click("Name");
  await designer.page.keyboard.insertText("取引");
  assert.ok((await font).ok());
  assert.ok(asked.every((url) => url.startsWith(site)));
});

void test("a progress bar shows while the editor loads, and a failed load says so", async () => {
  const page = await (await newProfile()).newPage();
  const request = new Promise<() => Promise<void>>((resolve) => void page.route("**/editor.bin", (route) => resolve(() => route.abort())));
  await page.goto(site);
  const abort = await request;
  assert.ok(await page.getByRole("progressbar").isVisible());
  await abort();
  await page.getByText("could not be loaded").waitFor();
});

void test("a browser with no WebGL is told so", async () => {
  const browser = await chromium.launch({ ...launchOptions, args: ["--disable-3d-apis"] });
  try {
    const page = await browser.newPage();
    await page.goto(site);
    await page.getByText("draws with WebGL").waitFor();
  } finally {
    await browser.close();
  }
});

void test("nodes go through the system's clipboard, and the browser keeps its own keys", async () => {
  const designer = await Designer.begin();
  const node = await designer.box("Node draw");
  await designer.click({ x: node.x + node.width / 2, y: node.y + 6 });
  await designer.press("Control+c");
  assert.match(await designer.page.evaluate(() => navigator.clipboard.readText()), /"draw"/);
  await designer.press("Control+v");
  await designer.sees("1 warning");
  assert.equal((await designer.words()).filter((word) => word.startsWith("Node draw")).length, 2);

  const taken = await designer.page.evaluateHandle(() => {
    const events: KeyboardEvent[] = [];
    addEventListener("keydown", (event) => events.push(event), { capture: true });
    return events;
  });
  await designer.press("F5", "F11", "F12", "Control+r", "Control+l", "Control+1", "Control+Minus", "Control+d", "Alt+t");
  const keys = await taken.evaluate((events) => events.filter((event) => event.defaultPrevented).map((event) => event.key));
  assert.deepEqual(keys, ["d", "t"]);
});

void test("the lab works in a worker and agrees with the command line, and the tests pass", async () => {
  const designer = await Designer.begin();
  const worker = designer.page.waitForEvent("worker");
  await designer.console("battle brute deck=strike:5,defend:4,crack");
  await designer.click("Lab tab");
  await designer.fill("Battles", "300");
  await designer.click("Simulate");
  await worker;
  const lineup = ["--enemies", "brute", "--deck", "strike:5,defend:4,crack", "--battles", "300", "--json"];
  const figures = JSON.parse(cardwave("sim", join(samples, "starter"), ...lineup)) as { win_rate: number };
  await designer.sees(`Win rate ${(100 * figures.win_rate).toFixed(1)}%`);

  await designer.press("Alt+Shift+r");
  await designer.sees("passed");
  await designer.click("File");
  assert.ok(!(await designer.words()).some((word) => /Quit|Export on Each Save|Attach/.test(word)));
});

void test("a duel's hand and End Turn are in sight at 1280×720", async () => {
  const designer = await Designer.arrive();
  await designer.click("A duel");
  await designer.replace("duel");
  await designer.sees("A bot plays the rival");
  await designer.settle();
  const button = await designer.box("End Turn");
  assert.ok(button.y + button.height < (await designer.box("No problems")).y);
});

void test("a dense screen gets a canvas with all its pixels", async () => {
  // Playwright's own scale is only emulated, and does not reach a canvas.
  const args = [...launchOptions.args, "--force-device-scale-factor=2", "--window-size=800,600"];
  const browser = await chromium.launch({ ...launchOptions, args });
  try {
    const designer = await Designer.arrive(await browser.newContext({ viewport: null }));
    const scale = await designer.page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth);
    assert.equal(scale, 2);
  } finally {
    await browser.close();
  }
});
