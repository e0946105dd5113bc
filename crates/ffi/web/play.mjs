// Plays whole battles and prints their events, as c/play.c does: node play.mjs WASM BUNDLE SETUP_JSON SEEDS
import { readFileSync } from "node:fs";
import { load } from "./cardwave.mjs";

const [wasm, bundle, setup, seeds] = process.argv.slice(2);
const content = await load(readFileSync(wasm), readFileSync(bundle, "utf8"));

const CONCEDED_SEED = 3;
const CONCEDED_MOVE = 4;

function act(inputs, action) {
  if (action.kind === "play") inputs.play(action.subject, action.target);
  else if (action.kind === "activate") inputs.activate(action.subject, action.ability);
  else if (action.kind === "use_potion") inputs.usePotion(action.subject, action.target);
  else inputs.endTurn();
}

for (let seed = 0; seed < Number(seeds); seed++) {
  // In every other battle, each input names who makes it.
  const seated = seed % 2 === 1;
  let battle = content.start(JSON.parse(setup), seed);
  for (let moves = 0; ; moves++) {
    const awaiting = battle.run();
    console.log(battle.events());
    const actions = battle.actions();
    const action = actions[actions.length === 1 ? 0 : moves % (actions.length - 1)];
    const { active, player, choice } = JSON.parse(battle.state());
    if (seed === CONCEDED_SEED && moves === CONCEDED_MOVE) battle.seat(player).concede();
    else if (awaiting === "choice") {
      const save = battle.save();
      battle.free();
      battle = content.load(save);
      (seated ? battle.seat(choice.chooser || active) : battle).choose([...Array(choice.fewest).keys()]);
    } else if (awaiting !== "input") battle.tick(0.25);
    else if (!action) break;
    else act(seated ? battle.seat(active) : battle, action);
  }
  console.log(battle.state());
  console.log(battle.carryOver());
  battle.free();
}
