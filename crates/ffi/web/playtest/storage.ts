// What survives a reload. A browser may refuse to store anything, and play then goes on without it.

import type { Line } from "./log.js";
import type { Start } from "./project.js";

export interface Settings {
  language: string;
  /** Whether to leave out the pauses and the timers. */
  isFast: boolean;
}

export interface SavedMatch {
  start: Start;
  seed: string;
  save: string;
  log: Line[];
}

interface Stored {
  settings: Settings;
  match: SavedMatch;
}

export class Store {
  private readonly prefix: string;

  /** One host may have many playtests, and one address may have had several. */
  constructor(projectName: string) {
    this.prefix = `cardwave-playtest-1:${new URL(".", location.href).pathname}:${projectName}:`;
  }

  read<Key extends keyof Stored>(key: Key): Stored[Key] | null {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key) ?? "null") as Stored[Key] | null;
    } catch {
      return null;
    }
  }

  write<Key extends keyof Stored>(key: Key, value: Stored[Key] | null): void {
    try {
      // If the new value does not fit, an older one must not come back in its place.
      localStorage.removeItem(this.prefix + key);
      if (value) localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      // It is full, or switched off.
    }
  }
}
