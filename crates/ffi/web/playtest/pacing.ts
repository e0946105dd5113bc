// Sharing time between the battle and the page.

import type { Battle, Thought } from "../index.js";

/** Half of a frame, so that the page has the rest. */
const WORK_MS = 8;
const USUAL_BUDGET = 0;
const MOVES_A_SLICE = 20;

let lastRest = 0;

export async function pause(milliseconds: number): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  lastRest = performance.now();
}

/** Lets the page draw and take taps, if the work has gone on for long enough. */
export async function yieldIfDue(): Promise<void> {
  if (performance.now() - lastRest > WORK_MS) await pause(0);
}

/** The search bot's move, or `null` if it is no longer wanted. */
export async function think(battle: Battle, isWanted: () => boolean): Promise<Thought | null> {
  while (isWanted()) {
    const thought = battle.think(USUAL_BUDGET, MOVES_A_SLICE);
    if (thought.is_done) return thought;
    await yieldIfDue();
  }
  return null;
}
