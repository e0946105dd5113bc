// A page opens its last project by itself. If that crashes or hangs the editor, the next start must not do the same.

const KEY = "cardwave-starting";
/** By then the project has been opened and checked. */
const SETTLED_MS = 3000;

let hasCrashed = false;

export function noteCrash(): void {
  hasCrashed = true;
}

const isMarked = (): boolean => localStorage.getItem(KEY) !== null;

/** A tab holds this lock while it starts, so its mark is not taken for that of a start that failed. */
async function isAnotherTabStarting(): Promise<boolean> {
  if (!("locks" in navigator)) return false;
  const { held = [] } = await navigator.locks.query();
  return held.some((lock) => lock.name === KEY);
}

/** Takes that lock, and gives the means to let it go. */
function holdLock(): Promise<() => void> {
  return new Promise((granted, refused) => {
    if (!("locks" in navigator)) return granted(() => {});
    navigator.locks.request(KEY, { mode: "shared" }, () => new Promise<void>((release) => granted(release))).catch(refused);
  });
}

/** Marks this start until it has gone well. True if the last one's mark is still there. */
export async function beginStart(): Promise<boolean> {
  let hasFailed: boolean;
  let release: () => void;
  try {
    // The mark is read twice, since another tab may settle while the lock is asked about.
    hasFailed = isMarked() && !(await isAnotherTabStarting()) && isMarked();
    release = await holdLock();
    localStorage.setItem(KEY, "");
  } catch {
    // Where nothing can be stored, there is no last project either.
    return false;
  }
  const settle = (): void => {
    if (!hasCrashed) localStorage.removeItem(KEY);
    release();
  };
  setTimeout(settle, SETTLED_MS);
  addEventListener("pagehide", settle);
  return hasFailed;
}
