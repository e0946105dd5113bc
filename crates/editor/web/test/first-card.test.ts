import { test } from "node:test";

import { Designer } from "./designer.js";

async function addAfter(designer: Designer, output: string, search: string): Promise<void> {
  const pin = await designer.find(`Output ${output}`);
  await designer.drag(pin, { x: pin.x + 70, y: pin.y });
  await designer.enter(search);
}

void test("the first card's page can be followed from end to end", async () => {
  const designer = await Designer.begin();
  await designer.press("Alt+n");
  await designer.enter("Twin Jab");

  await addAfter(designer, "play.out", "repeat");
  await designer.fill("loop count", "2");
  await addAfter(designer, "loop.body", "damage");

  const entry = await designer.box("Node play");
  const empty = { x: entry.x, y: entry.y + entry.height + 40 };
  await designer.click(empty);
  await designer.scrollTo("Add to Numbers", "Inspector tab");
  await designer.click("Add to Numbers");
  await designer.fill("Name of number1", "damage");
  await designer.fill("Base damage", "5");
  await designer.scrollTo("Text", "Inspector tab");
  await designer.click("Text");
  await designer.type("Deal {damage} damage twice.");
  await designer.scrollTo("Shown as", "Inspector tab");
  await designer.click("Shown as", "Attack damage");
  const loop = await designer.box("Node loop");
  await designer.drag("Input damage.amount", { x: loop.x + loop.width / 2 + 60, y: loop.y + loop.height + 30 });
  await designer.enter("number damage");
  await designer.click(empty);
  await designer.sees("No problems");

  await designer.click("Try This Card", "Stop at first node", "Card twin_jab", "Wave tab");
  await designer.press("Alt+s", "Alt+s", "Alt+s");
  await designer.sees("enemy1 has 78 HP");
  await designer.press("Alt+z", "Alt+z");
  await designer.sees("enemy1 has 83 HP");
  await designer.press("Alt+c");
  await designer.sees("enemy1 has 73 HP");

  await designer.press("Control+s");
  await designer.replace("jabs");
  await designer.hasSaved();
  await designer.reload();
  await designer.go("Twin Jab");
  await designer.sees("Deal {damage} damage twice.");
});
