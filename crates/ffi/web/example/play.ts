// Makes the moves of c/play.c, and tells the same events.

import type { Battle, Content, Setup, State } from "../index.js";

const CONCEDED_SEED = 3;
const CONCEDED_MOVE = 2;

export function play(content: Content, setup: Setup, seeds: number): string {
  const told: unknown[] = [];
  for (let seed = 0; seed < seeds; seed++) {
    let battle = content.start(setup, seed);
    for (let moves = 0; ; moves++) {
      const state = finishWave(battle, told);
      if (state.outcome) break;
      if (state.choice) battle = reloaded(content, battle);
      if (seed === CONCEDED_SEED && moves === CONCEDED_MOVE) battle.seat(state.player).concede();
      else decide(battle, state, seed, moves);
    }
    told.push(battle.state(), battle.carryOver());
    battle.free();
  }
  return told.map((it) => JSON.stringify(it)).join("\n");
}

function finishWave(battle: Battle, told: unknown[]): State {
  for (;;) {
    const awaiting = battle.run();
    told.push(battle.events());
    if (awaiting === "input" || awaiting === "choice") return battle.state();
    battle.tick(0.25);
  }
}

function reloaded(content: Content, battle: Battle): Battle {
  const save = battle.save();
  battle.free();
  return content.load(save);
}

function decide(battle: Battle, { choice, active }: State, seed: number, moves: number): void {
  // In every other battle, each input names who makes it.
  const inputs = seed % 2 === 1 ? battle.seat(choice?.chooser || active) : battle;
  const actions = battle.actions();
  if (choice) inputs.choose([...Array(choice.fewest).keys()]);
  else inputs.act(actions[actions.length === 1 ? 0 : moves % (actions.length - 1)]);
}
