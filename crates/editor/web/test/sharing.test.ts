import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Designer } from "./designer.js";
import { cardwave, newProfile, samples, scratch, serve } from "./stage.js";

function unzip(zip: string): string {
  const folder = `${zip}-unpacked`;
  execFileSync("unzip", ["-q", "-o", zip, "-d", folder]);
  return folder;
}

void test("a project goes to the desktop as a zip, and comes back", async () => {
  const designer = await Designer.begin();
  await designer.reword("There and back");
  const zip = await designer.download("Export the Project as a Zip");
  cardwave("check", zip);
  const folder = unzip(zip);
  cardwave("check", folder);
  cardwave("test", folder);
  assert.deepEqual(readFileSync(join(folder, "art/cards/strike.png")), readFileSync(join(samples, "starter/art/cards/strike.png")));

  const card = join(folder, "cards/bargain.ron");
  writeFileSync(card, readFileSync(card, "utf8").replace("There and back", "Back again"));
  const returned = join(scratch, "returned.zip");
  execFileSync("zip", ["-q", "-r", returned, "."], { cwd: folder });
  const other = await Designer.begin();
  await other.press("Control+o");
  await other.pick(returned, () => other.click("Open a Zip or a Bundle…"));
  await other.sees("Preview: Back again");
  await other.reload();
  await other.sees("Preview: Back again");
});

void test("pictures, translations and sheets come in by drop", async () => {
  const designer = await Designer.begin();
  await designer.keepAs("dropped");
  const picture = join(scratch, "fresh.png");
  copyFileSync(join(samples, "starter/art/cards/strike.png"), picture);
  await designer.drop(picture);
  await designer.sees("art/fresh.png");

  const translation = join(scratch, "cs.po");
  writeFileSync(translation, readFileSync(join(samples, "starter/languages/pl.po"), "utf8").replace("Language: pl", "Language: cs"));
  await designer.drop(translation);
  await designer.sees("languages/cs.po");

  const sheet = join(scratch, "cards.csv");
  writeFileSync(sheet, "id,name\nbargain,Haggle\n");
  await designer.drop(sheet);
  await designer.sees("Haggle");
});

void test("a link opens at its moment, and leaves the visitor's own project alone", async () => {
  const sender = await Designer.begin();
  await sender.go("Double Cut");
  await sender.reword("As it was sent");
  await sender.click("Try This Card", "Stop at first node", "Card double_cut");
  await sender.press("Alt+s", "Alt+s");
  await sender.sees("enemy1 has 78 HP");
  await sender.go("Copy a Link");
  await sender.sees("Copied a link");
  const link = new URL(await sender.page.evaluate(() => navigator.clipboard.readText())).hash;

  const profile = await newProfile();
  const owner = await Designer.begin(profile);
  await owner.keepAs("mine");
  await owner.page.close();
  const visitor = await Designer.arrive(profile, link);
  await visitor.sees("Preview: As it was sent");
  await visitor.sees("enemy1 has 78 HP");
  await visitor.press("Alt+c");
  await visitor.sees("enemy1 has 73 HP");
  await visitor.reword("As the visitor has it");
  await visitor.reload();
  await visitor.sees("Preview: As the visitor has it");

  const back = await Designer.arrive(profile, link.slice(0, -40));
  await back.sees("The link is damaged or cut short");
  await back.go("Double Cut");
  await back.sees("Preview: Deal 5 damage");
});

void test("the menu writes a playtest that plays, and its recording opens in the debugger", async () => {
  const profile = await newProfile();
  const designer = await Designer.begin(profile);
  const folder = unzip(await designer.download("Export a Playtest"));
  const tester = await profile.newPage();
  await tester.goto(await serve(folder));
  await tester.getByLabel("Seed").fill("7");
  await tester.getByLabel("Pace").selectOption("Fast");
  await tester.locator(".start", { hasText: "Brute at the Gate" }).click();
  await tester.locator(".end-turn").click();
  await tester.locator(".end-turn").click();
  await tester.locator(".title", { hasText: "Turn 3" }).waitFor();
  const hp = parseInt(await tester.locator(".side.is-player .figure").first().innerText());
  const [download] = await Promise.all([tester.waitForEvent("download"), tester.locator(".top .download").click()]);
  const recording = join(scratch, download.suggestedFilename());
  await download.saveAs(recording);
  await tester.close();

  assert.ok(hp < 80);
  await designer.drop(recording);
  await designer.sees("Turn 3");
  await designer.sees(`player has ${String(hp)} HP`);
});

void test("a seed gives the same battle here as on the desktop", async () => {
  const recording = join(scratch, "desktop.scenario");
  const battle = ["battle encounter=pylon_line seed=7", "end", "end", "end"];
  writeFileSync(recording, [...battle, "save desktop.save"].join("\n"));
  cardwave("test", join(samples, "starter"), recording);

  const designer = await Designer.begin();
  await designer.console(...battle);
  const snapshot = await designer.download("Save Snapshot");
  assert.equal(readFileSync(snapshot, "utf8"), readFileSync(join(scratch, "desktop.save"), "utf8"));
});
