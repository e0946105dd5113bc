// A page opens its last project by itself. If that crashes or hangs the editor, the next start must not do the same.

const KEY = "cardwave-starting";
/** By then the project has been opened and checked. */
const SETTLED_MS = 3000;

let hasCrashed = false;

export function noteCrash(): void {
  hasCrashed = true;
}

/** Marks this start until it has gone well. True if the last one's mark is still there. */
export function beginStart(): boolean {
  let wasMarked: boolean;
  try {
    wasMarked = localStorage.getItem(KEY) !== null;
    localStorage.setItem(KEY, "");
  } catch {
    // Where nothing can be stored, there is no last project either.
    return false;
  }
  const unmark = (): void => {
    if (!hasCrashed) localStorage.removeItem(KEY);
  };
  setTimeout(unmark, SETTLED_MS);
  addEventListener("pagehide", unmark);
  return wasMarked;
}
