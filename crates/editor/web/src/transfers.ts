// Files that come in by picker or drop, and those that leave as downloads.

import type { Editor } from "../build/editor.js";
import type { Folders } from "./folders.js";
import { type Bytes, bytesOf, MOST_BYTES, TOO_LARGE, UPLOADS } from "./paths.js";

/** Long enough for the browser to have begun reading it. */
const DOWNLOAD_LIFE_MS = 60_000;

export function download(name: string, bytes: Bytes): void {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), DOWNLOAD_LIFE_MS);
}

/** The last files to come in, which stay in memory until the next do. */
const uploaded: string[] = [];

/** Puts files in the editor's store, and gives the paths of those to act on. */
async function upload(editor: Editor, files: File[]): Promise<string[]> {
  for (const path of uploaded.splice(0)) editor.put(path);
  for (const file of files) {
    if (file.size > MOST_BYTES) throw new Error(`the file ${file.name} ${TOO_LARGE}`);
    editor.put(UPLOADS + file.name, await bytesOf(file));
    uploaded.push(UPLOADS + file.name);
  }
  const paths = files.map((file) => UPLOADS + file.name);
  // Saves that come with a recording are only there for it to load.
  const hasRecording = paths.some((path) => path.endsWith(".scenario"));
  return paths.filter((path) => !(hasRecording && path.endsWith(".save")));
}

export async function pickFile(editor: Editor): Promise<void> {
  const input = document.createElement("input");
  input.type = "file";
  input.multiple = true;
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  const paths = await upload(editor, [...(input.files ?? [])]);
  for (const [index, path] of paths.entries()) editor.tell(index === 0 ? "picked" : "dropped", path);
}

export async function pickFolder(folders: Folders): Promise<void> {
  const handle = await showDirectoryPicker({ mode: "readwrite" }).catch((error: unknown) => {
    const isCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!isCancelled) throw error;
  });
  if (handle) await folders.open(handle);
}

/** The browser empties `dropped` at the first `await`. */
export async function takeDrop(editor: Editor, folders: Folders, dropped: DataTransfer): Promise<void> {
  const folder = [...dropped.items].find((item) => item.webkitGetAsEntry()?.isDirectory);
  if (!folder) {
    for (const path of await upload(editor, [...dropped.files])) editor.tell("dropped", path);
    return;
  }
  if (dropped.files.length > 1) throw new Error("drop a project's folder by itself");
  const handle = "showDirectoryPicker" in window ? await folder.getAsFileSystemHandle() : null;
  if (!(handle instanceof FileSystemDirectoryHandle)) throw new Error("this browser cannot open a folder; drop a zip of it");
  await folders.open(handle);
}
