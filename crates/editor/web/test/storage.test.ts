import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Designer } from "./designer.js";
import { newProfile, samples, site } from "./stage.js";

const NOT_KEPT = "Your work is not being kept";

void test("an edit survives a reload with the caret still in its field, and then a crash", async () => {
  const profile = await newProfile();
  const designer = await Designer.begin(profile);
  await designer.reword("Half a sent");
  await designer.reload();
  await designer.sees("Preview: Half a sent");

  await designer.hasSettledIn();
  await designer.reword("Before the crash");
  const crash = designer.page.waitForEvent("crash");
  const browser = await profile.newCDPSession(designer.page);
  browser.send("Page.crash").catch(() => undefined);
  await crash;
  await (await Designer.arrive(profile)).sees("Preview: Before the crash");
});

void test("two tabs share a project, and neither loses an edit to the other", async () => {
  const profile = await newProfile();
  const first = await Designer.begin(profile);
  await first.keepAs("shared");
  await first.reword("From the first tab");

  const second = await Designer.arrive(profile);
  await second.sees("Preview: Choose a card");
  await second.go("Strike");
  await second.reword("From the second tab");
  await second.press("Control+s");

  await first.page.bringToFront();
  await first.go("Strike");
  await first.sees("Preview: From the second tab");
  await first.page.close();
  await second.reload();
  await second.sees("Preview: From the first tab");
});

void test("full storage is said plainly, and the work is kept once there is room", async () => {
  const profile = await newProfile();
  // Chromium does this only some of the time: the requests of a refused write are never answered.
  await profile.addInitScript(() => {
    IDBRequest.prototype.addEventListener = function (this: IDBRequest, ...listener: Parameters<EventTarget["addEventListener"]>) {
      if (this.transaction?.mode !== "readwrite") EventTarget.prototype.addEventListener.apply(this, listener);
    };
  });
  const browser = await profile.newCDPSession(await profile.newPage());
  const origin = new URL(site).origin;
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
  const designer = await Designer.begin(profile);
  await designer.keepAs("large");
  await designer.sees(`${NOT_KEPT}: the browser's storage is full`);

  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 50_000_000 });
  await designer.seesNo(NOT_KEPT);
  await designer.reload();
  await designer.press("Control+o");
  await designer.sees("Open large");
});

void test("forbidden storage is said plainly, and the editor still works", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  const designer = await Designer.begin(profile);
  await designer.sees(`${NOT_KEPT}: the browser forbids this page to store anything`);
  await designer.reword("Still typing");
});

void test("a deleted project's unsaved edits go with it", async () => {
  const profile = await newProfile();
  const first = await Designer.begin(profile);
  await first.keepAs("other");
  const second = await Designer.arrive(profile);
  await second.keepAs("doomed");
  await second.reword("Never saved");
  await second.page.close();

  // The browser lets go of a tab's lock a moment after it has closed.
  await first.page.evaluate(async () => {
    while (((await navigator.locks.query()).held?.length ?? 0) > 1) await new Promise((done) => setTimeout(done, 100));
    dispatchEvent(new Event("focus"));
  });
  await first.press("Control+o");
  await first.click("Delete doomed", "Delete", "Cancel");
  await first.keepAs("doomed");
  await first.reload();
  await first.sees("doomed, in this browser");
  await first.sees("Preview: Choose a card");
});

void test("after a start that never settled, the last project is left closed", async () => {
  const designer = await Designer.begin();
  await designer.keepAs("heavy");
  await designer.page.addInitScript(() => localStorage.setItem("cardwave-starting", ""));
  await designer.reload();
  await designer.sees("Built-in starter");
  await designer.press("Escape", "Control+o");
  await designer.sees("Open heavy");
});

void test("a tab that is still starting is not taken for one that failed", async () => {
  const profile = await newProfile();
  const first = await Designer.begin(profile);
  await first.keepAs("mine");
  await first.hasSettledIn();
  await first.page.evaluate(() => {
    localStorage.setItem("cardwave-starting", "");
    void navigator.locks.request("cardwave-starting", { mode: "shared" }, () => new Promise(() => {}));
  });
  const second = await Designer.arrive(profile);
  await second.sees("mine, in this browser");
  await second.seesNo("did not start last time");
});

// No test can answer the browser's own folder dialog, so it is given a folder of the browser's private file system.
void test("a real folder is read, written, and followed when another program changes it", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    window.showDirectoryPicker = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
  });
  const designer = await Designer.begin(profile);
  const write = (files: [string, number[]][]) =>
    designer.page.evaluate(async (files) => {
      for (const [path, bytes] of files) {
        const parts = path.split("/");
        let folder = await showDirectoryPicker();
        for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create: true });
        const writer = await (await folder.getFileHandle(parts[parts.length - 1], { create: true })).createWritable();
        await writer.write(new Uint8Array(bytes));
        await writer.close();
      }
    }, files);
  const read = (card: string) =>
    designer.page.evaluate(async (card) => {
      const cards = await (await showDirectoryPicker()).getDirectoryHandle("cards");
      return (await (await cards.getFileHandle(card)).getFile()).text();
    }, card);

  await designer.press("Control+o");
  await designer.click("Open a Folder…");
  await designer.sees("has no project.ron");

  const starter = join(samples, "starter");
  const paths = readdirSync(starter, { recursive: true, encoding: "utf8" }).filter((path) => statSync(join(starter, path)).isFile());
  await write(paths.map((path) => [path, [...readFileSync(join(starter, path))]]));
  await designer.press("Control+o");
  await designer.click("Open a Folder…");
  await designer.seesNo("Built-in starter");
  await designer.reword("Written through");
  await designer.press("Control+s");
  await designer.sees("Saved");
  await designer.settle();
  const saved = await read("bargain.ron");
  assert.match(saved, /Written through/);

  await write([["cards/bargain.ron", [...Buffer.from(saved.replace("Written through", "From outside"))]]]);
  await designer.page.evaluate(() => dispatchEvent(new Event("focus")));
  await designer.sees("Preview: From outside");
  await designer.reload();
  await designer.sees("Preview: From outside");

  await write([["cards/bargain.ron", [...Buffer.from(saved.replace("Written through", "Changed unseen"))]]]);
  await designer.reword("Saved over it");
  await designer.press("Control+s");
  await designer.sees("kept as cards/bargain.ron.theirs");
  assert.match(await read("bargain.ron.theirs"), /Changed unseen/);
});
