// Real folders. The editor works on a copy in its store, which is kept in step both ways.

import type { Editor } from "../build/editor.js";
import { database } from "./database.js";
import { type Bytes, bytesOf, FOLDERS, MOST_BYTES, MOST_FILES, TOO_LARGE } from "./paths.js";

const SETTINGS_FILE = "project.ron";
const THEIRS = ".theirs";
const WRITING = { mode: "readwrite" } as const;

function stampOf(file: File): string {
  return `${String(file.lastModified)} ${String(file.size)}`;
}

/** Hidden files are no part of a project. */
async function* filesBelow(folder: FileSystemDirectoryHandle, prefix = ""): AsyncGenerator<[string, FileSystemFileHandle]> {
  for await (const [name, entry] of folder.entries()) {
    if (name.startsWith(".")) continue;
    if (entry.kind === "directory") yield* filesBelow(entry, `${prefix}${name}/`);
    else yield [prefix + name, entry];
  }
}

function ignoreMissing(error: unknown): undefined {
  if (!(error instanceof DOMException && error.name === "NotFoundError")) throw error;
}

async function writeFile(folder: FileSystemDirectoryHandle, name: string, bytes: Bytes): Promise<File> {
  const file = await folder.getFileHandle(name, { create: true });
  // The browser writes beside the file, and swaps the two on closing.
  const writer = await file.createWritable();
  await writer.write(bytes);
  await writer.close();
  return file.getFile();
}

class Folder {
  /** How each file was when it was last read or written. */
  private readonly stamps = new Map<string, string>();

  constructor(
    private readonly handle: FileSystemDirectoryHandle,
    readonly path: string,
  ) {}

  private async list(): Promise<Map<string, File>> {
    const entries: [string, FileSystemFileHandle][] = [];
    for await (const entry of filesBelow(this.handle)) {
      entries.push(entry);
      if (entries.length > MOST_FILES) throw new Error(`${this.title} has more than ${String(MOST_FILES)} files`);
    }
    const files = await Promise.all(entries.map(async ([inner, entry]) => [inner, await entry.getFile()] as const));
    if (files.reduce((total, [, file]) => total + file.size, 0) > MOST_BYTES) throw new Error(`${this.title} ${TOO_LARGE}`);
    return new Map(files);
  }

  private get title(): string {
    return `the folder ${this.handle.name}`;
  }

  /** Gives `put` what has changed since the last call, all at once. */
  async read(put: (path: string, bytes?: Bytes) => void): Promise<void> {
    const files = await this.list();
    const gone = [...this.stamps.keys()].filter((inner) => !files.has(inner));
    const stale = [...files].filter(([inner, file]) => this.stamps.get(inner) !== stampOf(file));
    const changed = await Promise.all(stale.map(async ([inner, file]) => [inner, file, await bytesOf(file)] as const));
    for (const inner of gone) {
      this.stamps.delete(inner);
      put(`${this.path}/${inner}`);
    }
    for (const [inner, file, bytes] of changed) {
      this.stamps.set(inner, stampOf(file));
      put(`${this.path}/${inner}`, bytes);
    }
  }

  /** True if another program had changed the file unseen, whose version is then kept beside it. */
  async write(inner: string, bytes: Bytes | undefined): Promise<boolean> {
    const parts = inner.split("/");
    const name = parts.pop() ?? inner;
    let parent = this.handle;
    for (const part of parts) parent = await parent.getDirectoryHandle(part, { create: true });
    const there = await (await parent.getFileHandle(name).catch(ignoreMissing))?.getFile();
    const isTheirs = there !== undefined && there.size > 0 && stampOf(there) !== this.stamps.get(inner);
    if (isTheirs) await writeFile(parent, name + THEIRS, await bytesOf(there));
    if (bytes) {
      this.stamps.set(inner, stampOf(await writeFile(parent, name, bytes)));
    } else {
      await parent.removeEntry(name).catch(ignoreMissing);
      this.stamps.delete(inner);
    }
    return isTheirs;
  }
}

export class Folders {
  private readonly opened = new Map<string, Folder>();

  constructor(private readonly editor: Editor) {}

  /** Opens again the folders that the browser still allows. */
  async restore(): Promise<void> {
    const kept = await database();
    for (const name of await kept.getAllKeys("folders")) {
      const handle = await kept.get("folders", name);
      if (handle && (await handle.queryPermission(WRITING)) === "granted") await this.load(handle, name).catch(ignoreMissing);
    }
  }

  async open(handle: FileSystemDirectoryHandle): Promise<void> {
    await handle.getFileHandle(SETTINGS_FILE).catch((error: unknown) => {
      ignoreMissing(error);
      throw new Error(`the folder ${handle.name} has no ${SETTINGS_FILE}, so it is no project`);
    });
    if ((await handle.requestPermission(WRITING)) !== "granted") throw new Error(`the browser did not allow changes to ${handle.name}`);
    const folder = await this.load(handle, await this.remember(handle));
    this.editor.tell("folder", folder.path);
  }

  /** A folder has the same name each time, by which its unsaved edits are found. */
  private async remember(handle: FileSystemDirectoryHandle): Promise<string> {
    const kept = await database();
    for (let number = 1; ; number++) {
      const name = number === 1 ? handle.name : `${handle.name}-${String(number)}`;
      const other = await kept.get("folders", name);
      if (other && !(await other.isSameEntry(handle))) continue;
      await kept.put("folders", handle, name);
      return name;
    }
  }

  private async load(handle: FileSystemDirectoryHandle, name: string): Promise<Folder> {
    const folder = this.opened.get(name) ?? new Folder(handle, FOLDERS + name);
    await folder.read((path, bytes) => this.editor.put(path, bytes));
    this.opened.set(name, folder);
    return folder;
  }

  /** Takes in what other programs have changed, but for the files that are still to be written. */
  async reread(isWaiting: (path: string) => boolean): Promise<void> {
    for (const folder of this.opened.values()) {
      await folder.read((path, bytes) => {
        if (!isWaiting(path)) this.editor.put(path, bytes);
      });
    }
  }

  async write(path: string, bytes: Bytes | undefined): Promise<void> {
    const [name, ...inner] = path.slice(FOLDERS.length).split("/");
    const folder = this.opened.get(name);
    if (!folder) throw new Error(`${name} is not an open folder`);
    const file = inner.join("/");
    if (await folder.write(file, bytes)) {
      this.editor.tell("failure", `another program had just changed ${file}. Its version is kept as ${file}${THEIRS}`);
    }
  }
}
