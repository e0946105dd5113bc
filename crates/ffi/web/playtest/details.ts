// A card, unit, status, relic or potion in full.

import type { Card, Keyword, Status, Thing, Unit } from "../index.js";
import { type Child, el, written } from "./dom.js";
import { cardText, costBadge, pictureOf } from "./faces.js";
import type { Match } from "./match.js";
import { intentFigure, inWords, isCard, isItem, isUnit, nameOf, valueInWords } from "./things.js";

export function details(thing: Thing, match: Match): HTMLElement {
  const card = isCard(thing) ? thing : null;
  const summary = el(
    "div",
    "summary",
    el("h3", "", card && costBadge(card), written("span", "", nameOf(thing, match.state))),
    written("p", "text", ...(card ? cardText(card) : [thing.text])),
    el("p", "facts", ...facts(thing).map((fact) => written("span", "", fact))),
  );
  const notes = isUnit(thing) ? unitNotes(thing, match) : [...statusNotes(card?.statuses ?? []), ...keywordNotes(thing.keywords)];
  return el("article", "details", pictureOf(thing, match.project), summary, ...notes);
}

function facts(thing: Thing): string[] {
  const all: string[] = [];
  if (isUnit(thing)) all.push(`${thing.hp}/${thing.max_hp} HP`);
  if (isUnit(thing) && thing.block > 0) all.push(`${thing.block} block`);
  if (isItem(thing)) all.push(thing.is_potion ? "potion" : "relic");
  if (isCard(thing) && thing.is_face_down) all.push("face down");
  const figures = { ...("stats" in thing ? thing.stats : {}), ...thing.variables };
  for (const [name, value] of Object.entries(figures)) all.push(`${inWords(name)} ${valueInWords(value)}`);
  return [...all, ...thing.tags.map(inWords), ...Object.values(thing.fields)];
}

function note(title: string, text: string): HTMLElement {
  return el("p", "note", written("b", "term", title), " ", written("span", "", text));
}

function keywordNotes(keywords: Keyword[]): HTMLElement[] {
  return keywords.map((keyword) => note(keyword.name, keyword.text));
}

function statusNotes(statuses: Status[]): HTMLElement[] {
  return statuses.flatMap((status) => {
    const unexplained = status.keywords.filter((keyword) => !statuses.some((other) => keyword.is_status && other.id === keyword.id));
    return [note(`${status.name} ${status.stacks}`, status.text), ...keywordNotes(unexplained)];
  });
}

function unitNotes(unit: Unit, match: Match): Child[] {
  const cardNote = (label: string, entity: number): Child => {
    const card = match.look(entity) as Card | null;
    return card ? note(`${label}: ${card.name}`, card.text) : note(label, "It is hidden.");
  };
  const ownCard = match.look(unit.card ?? 0);
  // A creature's card mostly says just what its unit does.
  const hasOtherCard = unit.card !== null && ownCard?.name !== unit.name;
  return [
    intentNote(unit),
    hasOtherCard && cardNote("Its card", unit.card ?? 0),
    ...statusNotes(unit.statuses),
    ...unit.attachments.map((card) => cardNote("Attached", card)),
  ];
}

function intentNote({ intent }: Unit): Child {
  if (!intent) return null;
  if (intent.is_hidden) return note("Next", "Its intent is hidden.");
  const damage = intent.damage === null ? "" : `${intentFigure(intent)} damage. `;
  return note(`Next: ${intent.name}`, damage + intent.text);
}
