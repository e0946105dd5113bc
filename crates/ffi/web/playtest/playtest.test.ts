// Plays the finished player in Chromium, as a playtester would. CARDWAVE names the command line.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, type Locator, type Page } from "playwright-core";

const PACKAGE = fileURLToPath(new URL("../../", import.meta.url));
const STARTER = resolve(PACKAGE, "../../../graphs/starter");
const DUEL = resolve(PACKAGE, "../../../graphs/duel");
const CARDWAVE = process.env.CARDWAVE ?? "cardwave";
const SUB_PATH = "/some/where/";
const TYPES: Partial<Record<string, string>> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
/** Only so that a broken page fails, and does not hang. */
const PATIENCE_MS = 120_000;
const MOST_MOVES = 600;

const MARKUP = "<img src=x onerror=alert(1)>";
/** What the samples lack. It has no encounter and no deck, so the player is dealt one of each card. */
const ODDITIES = {
  "project.ron": `Project(format: 1, name: "${MARKUP}", guard: 5000, battle_variables: {"gold": 50}, lasting: ["gold"])`,
  "ogre.ron": `Unit(format: 1, id: "ogre", name: "غول", text: "${MARKUP}", hp: 30, graph: ())`,
  "fuse.ron": `Card(format: 1, id: "fuse", name: "Fuse", text: "${MARKUP}", target: Enemy, graph: (
    nodes: {"play": (kind: "on_play"), "wait": (kind: "wait"), "hit": (kind: "damage", set: {"amount": 7})},
    wires: [("play.out", "wait.in"), ("wait.out", "hit.in")]))`,
  "sift.ron": `Card(format: 1, id: "sift", name: "Sift", graph: (
    nodes: {"play": (kind: "on_play"), "hand": (kind: "cards_in"), "drop": (kind: "move_cards", set: {"to": "discard"}),
      "ask": (kind: "choice", set: {"prompt": "Discard two.", "count": 2})},
    wires: [("play.out", "ask.in"), ("hand.cards", "ask.options"), ("ask.on_chosen", "drop.in"), ("ask.chosen", "drop.cards")]))`,
  "boomerang.ron": `Card(format: 1, id: "boomerang", name: "Boomerang", target: Enemy, tags: ["thrown"], graph: (
    nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": 2}),
      "allow": (kind: "allow_play", set: {"tag": "thrown", "from": ["discard"], "whose": "owner"})},
    wires: [("play.out", "hit.in")]))`,
  "spin.ron": `Card(format: 1, id: "spin", name: "Spin", graph: (
    nodes: {"play": (kind: "on_play"), "loop": (kind: "loop", set: {"count": 100000}), "guard": (kind: "gain_block", set: {"amount": 1})},
    wires: [("play.out", "loop.in"), ("loop.body", "guard.in")]))`,
  "crown.ron": `Relic(format: 1, id: "crown", name: "Crown", graph: ())`,
  "water.ron": `Potion(format: 1, id: "water", name: "Water", graph: ())`,
  "market.ron": `Campaign(format: 1, id: "market", name: "Market", graph: (
    nodes: {"begin": (kind: "when_campaign_begins"), "relics": (kind: "relic_pool"), "potions": (kind: "potion_pool"),
      "cards": (kind: "card_pool"), "shop": (kind: "shop", set: {"currency": "gold", "card_price": 5, "relic_price": 99, "potion_price": 20})},
    wires: [("begin.out", "shop.in"), ("cards.pool", "shop.cards"), ("relics.pool", "shop.relics"), ("potions.pool", "shop.potions")]))`,
};

const scratch = mkdtempSync(join(tmpdir(), "cardwave-playtest-"));
const player = join(scratch, "player");
execFileSync("npm", ["run", "--silent", "playtest", "--", player], { cwd: PACKAGE });

/** Makes the folder that a designer would hand out. */
function exportPlaytest(project: string, name: string): string {
  const folder = join(scratch, name);
  execFileSync(CARDWAVE, ["playtest", project, "-o", folder, "--player", player]);
  return folder;
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || (paths.find(existsSync) ?? assert.fail("Set CHROMIUM, or put chromium on the PATH"));
}

const server = createServer((request, response) => {
  const { pathname } = new URL(request.url ?? "", "http://localhost");
  const file = join(scratch, pathname.slice(SUB_PATH.length), pathname.endsWith("/") ? "index.html" : "");
  if (!pathname.startsWith(SUB_PATH) || !existsSync(file)) response.writeHead(404).end();
  else response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;
const browser = await chromium.launch({ executablePath: findChromium() });

class Playtester {
  /** Errors of the page, and files that it could not fetch. */
  readonly problems: string[] = [];

  private constructor(
    readonly page: Page,
    private readonly device: "desktop" | "phone",
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("response", (response) => {
      if (response.status() >= 400) this.problems.push(response.url());
    });
  }

  static async open(url: string, device: "desktop" | "phone"): Promise<Playtester> {
    const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
    const desktop = { viewport: { width: 1280, height: 720 } };
    const page = await browser.newPage({ locale: "en", ...(device === "phone" ? phone : desktop) });
    const tester = new Playtester(page, device);
    await page.goto(url);
    return tester;
  }

  find(selector: string, hasText?: string): Locator {
    return this.page.locator(selector, { hasText });
  }

  async has(selector: string, hasText?: string): Promise<boolean> {
    return (await this.find(selector, hasText).count()) > 0;
  }

  async text(selector: string): Promise<string> {
    return (await this.find(selector).first().textContent()) ?? "";
  }

  async press(selector: string, hasText?: string): Promise<void> {
    const target = this.find(selector, hasText).first();
    await (this.device === "phone" ? target.tap() : target.click());
  }

  async begin(name: string, seed: string, pace = "Fast"): Promise<void> {
    await this.page.getByLabel("Seed").fill(seed);
    await this.page.getByLabel("Pace").selectOption(pace);
    await this.checkLayout();
    await this.press(".start", name);
    await this.settle();
  }

  async settle(): Promise<void> {
    await this.page.waitForSelector('.match[data-waits-for="player"], .match[data-waits-for="nothing"]');
  }

  /** Takes the first thing that the page offers. */
  async move(): Promise<void> {
    if (await this.has(".is-asking")) await this.answer();
    else if (await this.has(".card.is-offered, .unit.is-offered")) await this.use(".card.is-offered, .unit.is-offered");
    else await this.press(".end-turn");
    await this.settle();
    await this.checkLayout();
  }

  async use(selector: string, hasText?: string): Promise<void> {
    await this.press(selector, hasText);
    await this.press((await this.has(".is-target")) ? ".is-target" : ".prompt .is-main");
    await this.settle();
  }

  async moveUntil(selector: string): Promise<void> {
    for (let moves = 0; !(await this.has(selector)); moves++) {
      assert.ok(moves < MOST_MOVES && !(await this.has(".ending")), `${selector} never came`);
      await this.move();
    }
  }

  /** Gives the file's path. */
  async download(): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(".top .download")]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async checkLayout(): Promise<void> {
    const flaws = await this.page.evaluate((width) => {
      const found = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
      for (const element of document.querySelectorAll<HTMLElement>("body *")) {
        if (!element.checkVisibility()) continue;
        const isTooSmall = element.matches("button, input, select") && Math.min(element.offsetWidth, element.offsetHeight) < 44;
        const scrollsSideways = getComputedStyle(element).overflowX === "auto" && element.scrollWidth > element.clientWidth;
        if (isTooSmall) found.push(`${element.className} is too small to touch`);
        if (scrollsSideways) found.push(`${element.className} scrolls sideways`);
      }
      return found;
    }, this.page.viewportSize()?.width ?? 0);
    assert.deepEqual(flaws, []);
  }

  async leave(): Promise<void> {
    await this.page.close();
    assert.deepEqual(this.problems, []);
  }

  private async answer(): Promise<void> {
    if (!(await this.has(".is-option"))) return this.press(".skip");
    if (!(await this.has(".confirm"))) return this.press(".is-option");
    while (await this.has(".confirm:disabled")) await this.press('.is-option[aria-pressed="false"]');
    await this.press(".confirm");
  }
}

function replay(project: string, scenario: string): string {
  const { stdout, stderr } = spawnSync(CARDWAVE, ["test", project, scenario], { encoding: "utf8" });
  return stdout + stderr;
}

function checkReplays(project: string, scenario: string): void {
  assert.match(replay(project, scenario), /^ok .*\n1 passed, 0 failed\n$/);
}

/** Has the command line start by itself from the seed that was typed, make the same moves, and end as the page shows. */
async function checkEndsAlike(tester: Playtester, project: string, start: string, recording: string): Promise<void> {
  const lines = readFileSync(recording, "utf8").split("\n");
  const moves = lines.filter((line) => !/^(content|clock|setup|expect) /.test(line));
  const outcomes: Partial<Record<string, string>> = { Victory: "win", Defeat: "loss", Draw: "draw" };
  const outcome = outcomes[await tester.text(".ending h2")];
  const turn = /Turn (\d+)/.exec(await tester.text(".title"))?.[1];
  const expected = [`expect outcome ${outcome}`, `expect turn ${turn}`];
  const survivor = outcome === "win" ? ["player", ".is-player"] : ["enemy1", ".is-enemy"];
  const hps = await tester.find(`.side${survivor[1]} .figure`).allTextContents();
  if (hps.length > 0) expected.push(`expect ${survivor[0]} hp ${parseInt(hps[0])}`);
  const scenario = join(scratch, "alike.scenario");
  writeFileSync(scenario, ["clock manual", start, ...moves, ...expected].join("\n"));
  checkReplays(project, scenario);
}

try {
  const starter = exportPlaytest(STARTER, "starter");
  const oddities = join(scratch, "oddities-project");
  mkdirSync(oddities);
  for (const [name, text] of Object.entries(ODDITIES)) writeFileSync(join(oddities, name), text);
  exportPlaytest(oddities, "oddities");

  await test("files.txt lists the player, which is flat", () => {
    const listed = readFileSync(join(player, "files.txt"), "utf8").trimEnd().split("\n");
    assert.deepEqual([...listed, "game"].sort(), readdirSync(starter).sort());
  });

  await test("a battle by mouse survives a reload, and ends as in the command line", async () => {
    const tester = await Playtester.open(`${site}starter/`, "desktop");
    await tester.begin("Lone Zealot", "7", "Normal");
    await tester.find(".unit", "Zealot").hover();
    assert.match(await tester.text(".reader"), /Next: Chant/);

    await tester.press(".pile", "deck");
    assert.equal(await tester.find("dialog .details").count(), 5);
    await tester.press("dialog button", "Close");

    await tester.moveUntil('.line:has-text("Zealot uses Chant")');
    const before = await tester.text(".board");
    await tester.page.reload();
    await tester.settle();
    assert.equal(await tester.text(".board"), before);
    assert.match(await tester.text(".log"), /Zealot uses Chant/);

    await tester.moveUntil(".ending");
    const recording = await tester.download();
    checkReplays(STARTER, recording);
    await checkEndsAlike(tester, STARTER, "battle encounter=lone_zealot seed=7", recording);

    await tester.press(".ending button", "Play Again");
    await tester.settle();
    assert.match(await tester.text(".title"), /Turn 1 /);
    await tester.leave();
  });

  await test("a duel by touch keeps the rival's hand hidden, and ends as in the command line", async () => {
    exportPlaytest(DUEL, "duel");
    const tester = await Playtester.open(`${site}duel/`, "phone");
    await tester.begin("Duel", "3");
    await tester.press(".rival .pile", "hand");
    assert.match(await tester.text("dialog"), /Hidden from you: 4 of 4/);
    assert.equal(await tester.has("dialog .details"), false);
    await tester.press("dialog button", "Close");

    await tester.moveUntil(".link");
    checkReplays(DUEL, await tester.download());
    await tester.moveUntil(".ending");
    const recording = await tester.download();
    checkReplays(DUEL, recording);
    await checkEndsAlike(tester, DUEL, "battle encounter=duel seed=3", recording);
    await tester.leave();
  });

  await test("a campaign by touch goes through fights and rewards to a camp", async () => {
    const tester = await Playtester.open(`${site}starter/`, "phone");
    await tester.begin("First Road", "2");
    await tester.moveUntil(".hand .card");
    await tester.press(".item");
    assert.match(await tester.find(".reader").innerText(), /relic/);

    await tester.moveUntil('.camp:has-text("You make camp.")');
    await tester.press(".words button", "Upgrade a card");
    await tester.settle();
    await tester.use(".card");
    assert.match(await tester.text(".log"), /Your deck changes: .*\+/);
    checkReplays(STARTER, await tester.download());
    await tester.leave();
  });

  await test("the menu checks its seed, and sets the language", async () => {
    const tester = await Playtester.open(`${site}starter/`, "phone");
    await tester.page.getByLabel("Seed").fill("18446744073709551616");
    await tester.press(".start");
    assert.equal(await tester.has(".match"), false);

    await tester.page.getByLabel("Language").selectOption("pl");
    await tester.begin("Samotny fanatyk", "18446744073709551615");
    assert.match(await tester.text(".side.is-enemy"), /Fanatyk/);
    await tester.press("button", "Menu");
    await tester.press(".resume");
    await tester.settle();
    checkReplays(STARTER, await tester.download());
    await tester.leave();
  });

  await test("lone enemies, markup, timers, several picks, a play from the discard pile and a fault", async () => {
    const tester = await Playtester.open(`${site}oddities/`, "phone");
    assert.equal(await tester.text(".menu h1"), MARKUP);
    await tester.begin("غول", "1", "Normal");
    assert.equal(await tester.has(".is-enemy .name:dir(rtl)"), true);
    assert.equal(await tester.has(".card", MARKUP), true);
    assert.equal(await tester.has("img"), false);

    await tester.use(".card", "Fuse");
    assert.equal(await tester.text(".is-enemy .figure"), "23/30");

    await tester.use(".card", "Sift");
    await tester.press(".card", "Boomerang");
    assert.equal(await tester.has(".confirm:disabled"), true);
    await tester.use(".card", "Spin");
    await tester.use(".card:has(.zone)", "Boomerang");
    assert.equal(await tester.text(".is-enemy .figure"), "21/30");
    checkReplays(oddities, await tester.download());

    await tester.press(".end-turn");
    await tester.settle();
    await tester.use(".card", "Spin");
    assert.match(await tester.text(".fault"), /has a fault/);
    await tester.checkLayout();
    assert.match(replay(oddities, await tester.download()), /FAIL[^]*fault/);
    await tester.leave();
  });

  await test("a shop shows what is too dear, and sells the rest", async () => {
    const tester = await Playtester.open(`${site}oddities/`, "phone");
    await tester.begin("Market", "1");
    await tester.press(".card", "Crown");
    assert.equal(await tester.has(".confirm:disabled"), true);
    await tester.use(".card", "Water");
    assert.equal(await tester.text(".variable"), "30 gold");
    await tester.checkLayout();

    await tester.press(".item.is-potion");
    await tester.press(".prompt button", "Discard");
    await tester.settle();
    assert.equal(await tester.has(".item"), false);
    await tester.press(".skip", "Leave");
    await tester.settle();
    assert.equal(await tester.text(".ending h2"), "Victory");
    checkReplays(oddities, await tester.download());
    await tester.leave();
  });

  await test("it says why it cannot start", async () => {
    const folder = exportPlaytest(STARTER, "broken");
    const check = async (url: string, advice: string): Promise<void> => {
      const tester = await Playtester.open(url, "phone");
      await tester.find(".notice", advice).waitFor();
      await tester.checkLayout();
      await tester.page.close();
    };
    await check(pathToFileURL(join(folder, "index.html")).href, "needs a web server");
    writeFileSync(join(folder, "game/cards.json"), '{"format": 99, "project": {"format": 99}, "definitions": []}');
    await check(`${site}broken/`, "The game cannot be loaded");
    writeFileSync(join(folder, "game/cards.json"), "<!doctype html>");
    await check(`${site}broken/`, "game/cards.json is damaged");
    rmSync(join(folder, "game/cards.json"));
    await check(`${site}broken/`, "game/cards.json cannot be fetched");
    rmSync(join(folder, "menu.js"));
    await check(`${site}broken/`, "Some of its files may be missing");
  });
} finally {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
}
