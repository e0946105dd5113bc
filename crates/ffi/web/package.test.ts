import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { load as loadRaw } from "./cardwave.mjs";
import { type Action, type Battle, CardwaveError, load } from "./index.js";

const bundle = (damage: number): string => `Bundle(format: 1, project: (format: 1), definitions: [
  Card(format: 1, id: "jab", cost: 2, target: Enemy, graph: (
    nodes: {"play": (kind: "on_play"), "hit": (kind: "damage", set: {"amount": ${String(damage)}})},
    wires: [("play.out", "hit.in")],
  )),
  Unit(format: 1, id: "giant", hp: 9007199254740993, graph: ()),
])`;
const content = await load(bundle(4));

function started(enemy = "dummy"): Battle {
  const battle = content.start({ enemies: [enemy], deck: ["jab", "jab"], record: true }, 2n ** 60n);
  battle.run();
  return battle;
}

await test("an argument of the wrong type is refused, and changes nothing", () => {
  const battle = started();
  const before = battle.save();
  const [{ subject }] = battle.actions();
  for (const card of [String(subject), subject + 0.5, subject + 2 ** 32, -1, {}]) {
    assert.throws(() => battle.play(card as number), TypeError);
  }
  assert.throws(() => battle.tick("1" as unknown as number), TypeError);
  assert.throws(() => battle.hold(3 as unknown as string), TypeError);
  assert.throws(() => battle.choose(0 as unknown as number[]), TypeError);
  assert.throws(() => battle.choose([null as unknown as number]), TypeError);
  assert.throws(() => battle.moveItem(1, undefined as unknown as number), TypeError);
  assert.throws(() => battle.act({ kind: "dance" } as unknown as Action), TypeError);
  assert.equal(battle.save(), before);
});

await test("a refusal has a code, and a reload and a recording work", () => {
  const battle = started();
  const [first, second] = battle.actions();
  battle.reload(bundle(9));
  assert.equal(battle.preview(first.subject).hits[0].damage, 9);
  battle.act(first);
  battle.run();
  assert.throws(() => battle.act(second), (error) => error instanceof CardwaveError && error.code === "not_enough_energy");
  assert.match(battle.recording(), /\nplay jab enemy1\n.*expect enemy1 hp 91/s);
});

await test("past 2^53, a figure is rounded unless it is read as text, and is not taken", () => {
  const battle = started("giant");
  assert.equal(battle.state().units[1].hp, 2 ** 53);
  assert.match(battle.raw.state(), /"hp":9007199254740993/);
  assert.throws(() => content.start({ enemies: ["dummy"], hp: 2 ** 60 }, 1), RangeError);
  assert.throws(() => content.start({ enemies: ["dummy"] }, 2 ** 60), RangeError);
});

await test("the single file still gives JSON as text", async () => {
  const raw = await loadRaw(readFileSync(new URL("cardwave_ffi.wasm", import.meta.url)), bundle(4));
  const battle = raw.start({ enemies: ["dummy"] }, 7);
  assert.equal(battle.run(), "input");
  assert.match(battle.events(), /^\[\{/);
});

await test("a battle and a card list change their language", () => {
  const battle = started();
  battle.setLanguage("pseudo");
  assert.equal(battle.state().units[0].zones.hand[0]?.name, "[jáb ~~~]");
  assert.equal(content.cards(["jab"], "pseudo")[0].name, "[jáb ~~~]");
  assert.deepEqual(content.languages(), ["en"]);
  assert.throws(() => battle.setLanguage("pl"), /there is no language "pl"/);
});

await test("the bot thinks in slices, and its move is taken", () => {
  const battle = started();
  let thought = battle.think(400, 50);
  assert.equal(thought.is_done, false);
  while (!thought.is_done) thought = battle.think(400, 50);
  assert.deepEqual(thought, started().think(400));
  assert.ok(thought.action);
  battle.act(thought.action);
  assert.throws(() => battle.think(), (error) => error instanceof CardwaveError && error.code === "busy");
});
