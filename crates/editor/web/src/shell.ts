// What the page does for the editor. `src/web/shell.rs` has the other side.

import type { Editor } from "../build/editor.js";
import { causeOf, showFailure } from "./cover.js";
import { Folders } from "./folders.js";
import { shareKey } from "./keys.js";
import type { Bytes } from "./paths.js";
import { Persistence } from "./persistence.js";
import { fetchFont, fetchPlayer } from "./site.js";
import { noteCrash } from "./starts.js";
import { download, pickFile, pickFolder, takeDrop } from "./transfers.js";
import { Workers } from "./workers.js";

/** The link in the address, if it has one. */
export function linkInAddress(): string | undefined {
  return location.hash.startsWith("#link=") ? location.href : undefined;
}

/** Connects the editor to the page, and gives it the files that the browser has kept. */
export async function connect(editor: Editor, module: WebAssembly.Module): Promise<void> {
  const folders = new Folders(editor);
  const persistence = new Persistence(editor, folders);
  const workers = new Workers(module);
  const attempt = (work: Promise<void>): void => void work.catch((error: unknown) => editor.tell("failure", causeOf(error)));

  const cardwaveShell = {
    fileChanged: (path: string, bytes?: Bytes) => persistence.keep(path, bytes),
    download,
    pickFile: () => attempt(pickFile(editor)),
    pickFolder: () => attempt(pickFolder(folders)),
    fetchPlayer: () => attempt(fetchPlayer(editor)),
    fetchFont: (file: string) => attempt(fetchFont(editor, file)),
    showLink: (fragment: string) => history.replaceState(null, "", location.pathname + location.search + fragment),
    setTitle: (title: string) => (document.title = title),
    crashed: (why: string) => {
      noteCrash();
      showFailure("The editor has crashed. Reload the page to go on with your edits.", why);
    },
    startWorker: (message: Bytes) => workers.start(message),
    listenToWorker: (id: number) => workers.listen(id),
    stopWorker: (id: number) => workers.stop(id),
  };
  Object.assign(globalThis, { cardwaveShell });

  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    // eframe would read each file too.
    event.stopPropagation();
    if (event.dataTransfer) attempt(takeDrop(editor, folders, event.dataTransfer));
  };
  addEventListener("drop", onDrop, { capture: true });
  addEventListener("keydown", shareKey, { capture: true });
  addEventListener("hashchange", () => {
    const link = linkInAddress();
    if (link) editor.tell("link", link);
  });
  await persistence.restore();
}
