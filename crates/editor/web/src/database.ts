// What the browser keeps for this site. Users have projects in it, so its names and its paths can never change.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

import type { Bytes } from "./paths.js";

interface Kept extends DBSchema {
  /** By path in the editor's store. */
  files: { key: string; value: Bytes };
  /** The real folders that have been opened, by the name that each has there. */
  folders: { key: string; value: FileSystemDirectoryHandle };
}

let opened: Promise<IDBPDatabase<Kept>> | undefined;

/** One that could not be opened, or that the browser has closed, is tried again. */
export async function database(): Promise<IDBPDatabase<Kept>> {
  try {
    opened ??= openDB<Kept>("cardwave", 1, {
      upgrade(created) {
        created.createObjectStore("files");
        created.createObjectStore("folders");
      },
      terminated() {
        opened = undefined;
      },
    });
    return await opened;
  } catch (error) {
    opened = undefined;
    throw error;
  }
}
