// Keeps what the editor writes, in the browser's database or in a real folder, and tells the other tabs.

import type { Editor } from "../build/editor.js";
import { causeOf } from "./cover.js";
import { database } from "./database.js";
import type { Folders } from "./folders.js";
import { type Bytes, type Changes, FOLDERS, PROJECTS, RECOVERY } from "./paths.js";
import { isOfAnotherTab, keyOf, ofOpenTabs } from "./tabs.js";

const RETRY_MS = 3000;

function describe(error: unknown): string {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "QuotaExceededError") return "the browser's storage is full";
  if (name === "SecurityError" || name === "NotAllowedError") return "the browser forbids this page to store anything";
  return causeOf(error);
}

/** All of them or none. */
async function store(changes: Changes): Promise<void> {
  const transaction = (await database()).transaction("files", "readwrite", { durability: "strict" });
  for (const [path, bytes] of changes) {
    const request = bytes ? transaction.store.put(bytes, keyOf(path)) : transaction.store.delete(keyOf(path));
    // Only the transaction is waited for, since Chromium may never answer the requests of one that it refuses.
    request.catch(() => undefined);
  }
  // It then goes through even if the page is closed at once.
  transaction.commit();
  await transaction.done;
}

function only(changes: Changes, isWanted: (path: string, bytes: Bytes | undefined) => boolean): Changes {
  return new Map([...changes].filter(([path, bytes]) => isWanted(path, bytes)));
}

export class Persistence {
  /** What is not safe yet. */
  private readonly waiting: Changes = new Map();
  private readonly otherTabs = new BroadcastChannel("cardwave");
  /** Reading and writing take turns. */
  private work = Promise.resolve();
  private retry: number | undefined;
  private isFlushQueued = false;
  private fault = "";
  /** Without the kept projects, the editor could write over one unawares. */
  private hasRestored = false;

  constructor(
    private readonly editor: Editor,
    private readonly folders: Folders,
  ) {
    this.otherTabs.onmessage = (message: MessageEvent<string[]>) => void this.inTurn(() => this.read(message.data));
    addEventListener("focus", () => void this.inTurn(() => this.catchUp()));
    addEventListener("beforeunload", (event) => {
      if (this.waiting.size > 0) event.preventDefault();
    });
  }

  /** Gives the editor all that has been kept. */
  async restore(): Promise<void> {
    try {
      const keys = await (await database()).getAllKeys("files");
      const inUse = await ofOpenTabs(keys);
      await this.read(keys.filter((key) => !inUse.has(key)));
      if (inUse.size > 0) this.editor.tell("notice", "another tab has unsaved edits, which show here once it saves them");
    } catch (error) {
      this.report(describe(error));
      return;
    }
    this.hasRestored = true;
    await this.inTurn(() => this.folders.restore());
  }

  keep(path: string, bytes: Bytes | undefined): void {
    if (![PROJECTS, FOLDERS, RECOVERY].some((folder) => path.startsWith(folder))) return;
    this.waiting.set(path, bytes);
    if (this.hasRestored) this.queueFlush();
  }

  /** It runs after the frame, so that all of a save is written together. */
  private queueFlush(): void {
    if (!this.isFlushQueued) void this.inTurn(() => this.flush());
    this.isFlushQueued = true;
  }

  private inTurn(job: () => Promise<void>): Promise<void> {
    this.work = this.work.then(job).catch((error: unknown) => this.editor.tell("failure", causeOf(error)));
    return this.work;
  }

  /** Takes in what other programs have done to real folders, and the edits of tabs that have closed. */
  private async catchUp(): Promise<void> {
    if (!this.hasRestored) return;
    const keys = (await (await database()).getAllKeys("files")).filter(isOfAnotherTab);
    const inUse = await ofOpenTabs(keys);
    await this.read(keys.filter((key) => !inUse.has(key)));
    await this.folders.reread((path) => this.waiting.has(path));
  }

  private async read(paths: string[]): Promise<void> {
    const files = (await database()).transaction("files").store;
    const contents = await Promise.all(paths.map((path) => files.get(path)));
    for (const [index, path] of paths.entries()) {
      if (!this.waiting.has(path)) this.editor.put(path, contents[index]);
    }
  }

  private async flush(): Promise<void> {
    this.isFlushQueued = false;
    clearTimeout(this.retry);
    const changes = new Map(this.waiting);
    let fault = await this.writeFolders(only(changes, (path) => path.startsWith(FOLDERS)));
    // A recovery file goes only once its edits are saved.
    const isHeldBack = (path: string, bytes?: Bytes): boolean => fault !== "" && path.startsWith(RECOVERY) && !bytes;
    try {
      await this.writeDatabase(only(changes, (path, bytes) => !path.startsWith(FOLDERS) && !isHeldBack(path, bytes)));
    } catch (error) {
      fault = describe(error);
      await this.makeRoom();
    }
    this.report(fault);
    if (fault) this.retry = window.setTimeout(() => this.queueFlush(), RETRY_MS);
  }

  /** Says what went wrong, if anything did. */
  private async writeFolders(changes: Changes): Promise<string> {
    for (const [path, bytes] of changes) {
      try {
        await this.folders.write(path, bytes);
      } catch (error) {
        return `${path.slice(FOLDERS.length)} cannot be written (${causeOf(error)})`;
      }
      this.noteKept(path, bytes);
    }
    return "";
  }

  private async writeDatabase(changes: Changes): Promise<void> {
    if (changes.size === 0) return;
    await store(changes);
    for (const [path, bytes] of changes) this.noteKept(path, bytes);
    const shared = only(changes, (path) => path.startsWith(PROJECTS) || isOfAnotherTab(path));
    if (shared.size > 0) this.otherTabs.postMessage([...shared.keys()]);
  }

  /** Unless it has changed again meanwhile. */
  private noteKept(path: string, bytes: Bytes | undefined): void {
    if (this.waiting.get(path) === bytes) this.waiting.delete(path);
  }

  /** A project that was deleted frees its space only once that has been written by itself. */
  private async makeRoom(): Promise<void> {
    const projectOf = (path: string): string => path.split("/", 3).join("/");
    const written = new Set([...only(this.waiting, (_, bytes) => bytes !== undefined).keys()].map(projectOf));
    const deletions = only(this.waiting, (path) => path.startsWith(PROJECTS) && !written.has(projectOf(path)));
    // The fault is being reported already.
    await this.writeDatabase(deletions).catch(() => undefined);
  }

  private report(fault: string): void {
    if (fault !== this.fault) this.editor.tell("storage", fault);
    this.fault = fault;
  }
}
