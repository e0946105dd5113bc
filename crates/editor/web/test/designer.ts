// A designer's hands and eyes. Widgets are found by the names that a screen reader is given.

import { join } from "node:path";

import type { BrowserContext, Page } from "playwright-core";

import { newProfile, scratch, site } from "./stage.js";

const PATIENCE_MS = 120_000;

type Widget = [name: string, value: string, x: number, y: number, width: number, height: number];

declare global {
  /** The page has it when its address has `?widgets`. */
  function widgets(): Widget[];
}

export interface Point {
  x: number;
  y: number;
}

/** A place on the screen, or the name of what is there. */
type Spot = Point | string;

export class Designer {
  private constructor(readonly page: Page) {}

  /** Opens the editor in a new tab. `link` is all that follows the address. */
  static async arrive(profile?: BrowserContext, link = ""): Promise<Designer> {
    const page = await (profile ?? (await newProfile())).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${site}?widgets${link}`);
    return new Designer(page).started();
  }

  /** Past the welcome screen, on the built-in starter. */
  static async begin(profile?: BrowserContext): Promise<Designer> {
    const designer = await Designer.arrive(profile);
    await designer.press("Escape");
    return designer;
  }

  private async started(): Promise<this> {
    await this.page.waitForSelector("#cover", { state: "hidden" });
    await this.sees("File");
    return this;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.started();
  }

  /** Waits until nothing has moved for a few frames. */
  async settle(): Promise<void> {
    await this.page.evaluate(async () => {
      let last = "";
      for (let still = 0, frames = 0; still < 2 && frames < 30; frames++) {
        const now = JSON.stringify(widgets());
        still = now === last ? still + 1 : 0;
        last = now;
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async words(): Promise<string[]> {
    const listed = await this.page.evaluate(() => widgets());
    return [...new Set(listed.flatMap(([name, value]) => [name, value]))];
  }

  private async waitFor(what: string, isThere: (what: string) => boolean): Promise<void> {
    // Each look draws a frame, so looking without a pause would leave the page no time for its files.
    await this.page.waitForFunction(isThere, what, { polling: 300 }).catch(async (cause: unknown) => {
      throw new Error(`waited in vain on “${what}”. The page has: ${(await this.words()).join(" | ")}`, { cause });
    });
  }

  sees(words: string): Promise<void> {
    return this.waitFor(words, (it) => widgets().some(([name, value]) => name.includes(it) || value.includes(it)));
  }

  seesNo(words: string): Promise<void> {
    return this.waitFor(words, (it) => !widgets().some(([name, value]) => name.includes(it) || value.includes(it)));
  }

  /** Of the last widget with this name, which is the one in front. A menu's entry also has an icon and its keys. */
  async box(name: string): Promise<Point & { width: number; height: number }> {
    await this.sees(name);
    const listed = await this.page.evaluate(() => widgets());
    const found = listed.findLast((it) => it[0] === name) ?? listed.findLast((it) => it[0].includes(name));
    if (!found) throw new Error(`“${name}” names no widget`);
    const [, , x, y, width, height] = found;
    return { x, y, width, height };
  }

  async find(spot: Spot): Promise<Point> {
    if (typeof spot !== "string") return spot;
    const { x, y, width, height } = await this.box(spot);
    return { x: x + width / 2, y: y + height / 2 };
  }

  async hover(spot: Spot): Promise<void> {
    const { x, y } = await this.find(spot);
    await this.page.mouse.move(x, y);
    await this.settle();
  }

  async click(...spots: Spot[]): Promise<void> {
    for (const spot of spots) {
      await this.hover(spot);
      await this.page.mouse.down();
      await this.page.mouse.up();
      await this.settle();
    }
  }

  async drag(from: Spot, to: Point): Promise<void> {
    const start = await this.find(from);
    await this.hover(start);
    await this.page.mouse.down();
    await this.hover({ x: (start.x + to.x) / 2, y: (start.y + to.y) / 2 });
    await this.hover(to);
    await this.page.mouse.up();
    await this.settle();
  }

  /** Turns the wheel below a panel's tab until a widget is near that tab. */
  async scrollTo(name: string, tab: string): Promise<void> {
    const top = await this.find(tab);
    await this.hover({ x: top.x, y: top.y + 60 });
    await this.page.mouse.wheel(0, (await this.find(name)).y - top.y - 80);
    await this.settle();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
    await this.settle();
  }

  async enter(text: string): Promise<void> {
    await this.type(text);
    await this.press("Enter");
  }

  /** Replaces what the field with the caret holds. */
  async replace(text: string): Promise<void> {
    await this.press("Control+a");
    await this.enter(text);
  }

  async fill(field: string, text: string): Promise<void> {
    await this.click(field);
    await this.replace(text);
  }

  /** Opens a definition, or runs a command, through the command palette. */
  async go(title: string): Promise<void> {
    await this.press("Control+k");
    await this.enter(title);
  }

  async console(...commands: string[]): Promise<void> {
    await this.click("Console tab", "Command");
    for (const command of commands) await this.enter(command);
    await this.press("Escape");
  }

  /** Runs a command that ends in a download, and gives the path of the file. */
  async download(command: string): Promise<string> {
    const arrival = this.page.waitForEvent("download");
    await this.go(command);
    await this.press("Enter");
    const download = await arrival;
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Answers the picker that `open` brings up. */
  async pick(path: string, open: () => Promise<void>): Promise<void> {
    const picker = this.page.waitForEvent("filechooser");
    await open();
    await (await picker).setFiles(path);
  }

  async drop(...paths: string[]): Promise<void> {
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 200, data });
    }
  }

  /** Saves the starter as one of the browser's projects. */
  async keepAs(name: string): Promise<void> {
    await this.press("Control+Shift+s");
    await this.replace(name);
    await this.sees("Saved");
  }

  /** Until then, a crash is taken for a start that failed. */
  async hasSettledIn(): Promise<void> {
    await this.page.waitForFunction(() => localStorage.getItem("cardwave-starting") === null);
  }

  async hasSaved(): Promise<void> {
    await this.page.waitForFunction(() => !document.title.includes("●"));
  }

  /** Changes the Bargain card, which is open at the start, in a way that its preview shows. */
  async reword(text: string): Promise<void> {
    await this.click("Text");
    await this.press("Control+a");
    await this.type(text);
    await this.sees(`Preview: ${text}`);
  }

  /** What a field holds. */
  async valueOf(name: string): Promise<string | undefined> {
    await this.sees(name);
    return (await this.page.evaluate(() => widgets())).findLast((it) => it[0] === name)?.[1];
  }
}
