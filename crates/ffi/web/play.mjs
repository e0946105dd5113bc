// Plays whole battles and prints their events, as c/play.c does: node play.mjs WASM BUNDLE SETUP_JSON SEEDS
import { readFileSync } from "node:fs";
import { load } from "./cardwave.mjs";

const [wasm, bundle, setup, seeds] = process.argv.slice(2);
const content = await load(readFileSync(wasm), readFileSync(bundle, "utf8"));

for (let seed = 0; seed < Number(seeds); seed++) {
  let battle = content.start(JSON.parse(setup), seed);
  for (let moves = 0; ; moves++) {
    const awaiting = battle.run();
    console.log(battle.events());
    const actions = battle.actions();
    const action = actions[actions.length === 1 ? 0 : moves % (actions.length - 1)];
    if (awaiting === "choice") {
      const save = battle.save();
      battle.free();
      battle = content.load(save);
      battle.choose([...Array(JSON.parse(battle.state()).choice.fewest).keys()]);
    } else if (awaiting !== "input") battle.tick(0.25);
    else if (!action) break;
    else if (action.kind === "play") battle.play(action.subject, action.target);
    else if (action.kind === "activate") battle.activate(action.subject, action.ability);
    else battle.endTurn();
  }
  console.log(battle.state());
  battle.free();
}
