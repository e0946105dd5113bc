// Each tab has recovery files of its own, and takes over only those of a tab that has gone.

import { RECOVERY } from "./paths.js";

const MARK = "~";
const THIS_TAB = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** A page that is not served securely has no locks. Every other tab then counts as gone, which loses nothing. */
const locks = navigator.locks as LockManager | undefined;

/** The lock is held until the tab is closed or crashes. */
export function announceTab(): void {
  void locks?.request(THIS_TAB, () => new Promise(() => undefined)).catch(() => undefined);
}

/** The key that a file is kept under. */
export function keyOf(path: string): string {
  const isOwnRecovery = path.startsWith(RECOVERY) && !path.includes(MARK);
  return isOwnRecovery ? path.replace(/\.ron$/, `${MARK}${THIS_TAB}.ron`) : path;
}

/** The keys that are recovery files of tabs that are still open. */
export async function ofOpenTabs(keys: string[]): Promise<Set<string>> {
  const held = (await locks?.query())?.held ?? [];
  const recoveries = keys.filter((key) => key.startsWith(RECOVERY));
  return new Set(recoveries.filter((key) => held.some((lock) => key.endsWith(`${MARK}${lock.name ?? ""}.ron`))));
}

/** Whether a key is that of a recovery file that another tab wrote. */
export function isOfAnotherTab(key: string): boolean {
  return key.startsWith(RECOVERY) && key.includes(MARK) && !key.endsWith(`${MARK}${THIS_TAB}.ron`);
}
