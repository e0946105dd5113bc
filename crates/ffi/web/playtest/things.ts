// Telling units, cards, statuses and items apart, and naming them.

import type { Card, Intent, Item, State, Thing, Unit } from "../index.js";

export const isUnit = (thing: Thing): thing is Unit => "hp" in thing;
export const isCard = (thing: Thing): thing is Card => "cost" in thing;
export const isItem = (thing: Thing): thing is Item => "is_potion" in thing;

export function unitOf(state: State, entity: number): Unit | undefined {
  return state.units.find((unit) => unit.entity === entity);
}

export function isInCamp(state: State): boolean {
  return state.campaign !== null && state.campaign.encounter === null;
}

/** The units on the board: the line, and after it those that sit out, and the player even when dead. */
export function standing(state: State): Unit[] {
  const line = state.line.flatMap((entity) => unitOf(state, entity) ?? []);
  const others = state.units.filter((unit) => (unit.is_away || unit.entity === state.player) && !line.includes(unit));
  return [...line, ...others];
}

export function seenCards(zone: (Card | null)[] | undefined): Card[] {
  return (zone ?? []).filter((card) => card !== null);
}

function cardName(card: Card): string {
  return card.upgrades > 3 ? `${card.name}+${card.upgrades}` : card.name + "+".repeat(Math.max(card.upgrades, 0));
}

/** Units of one side that share a name are numbered as they arrived. */
export function numberedName(unit: Unit, state: State): string {
  const namesakes = state.units.filter(({ name, side }) => name === unit.name && side === unit.side);
  const place = namesakes.findIndex(({ entity }) => entity === unit.entity);
  return namesakes.length > 1 ? `${unit.name} ${place + 1}` : unit.name;
}

/** It says whose a unit is, if the other side has one of that name. */
export function nameOf(thing: Thing, state: State): string {
  if (isCard(thing)) return cardName(thing);
  if (!isUnit(thing)) return thing.name;
  const name = numberedName(thing, state);
  if (!state.units.some((other) => other.name === thing.name && other.side !== thing.side)) return name;
  return thing.side === "player" ? `Your ${name}` : `Enemy ${name}`;
}

export function intentFigure({ damage, hits }: Intent): string {
  if (damage === null) return "";
  return hits === 1 ? String(damage) : `${damage}×${hits}`;
}

/** Zones, tags, stats and variables have only ids. */
export function inWords(id: string): string {
  return id.replaceAll("_", " ");
}

export function valueInWords(value: unknown): string {
  return Array.isArray(value) ? value.map(valueInWords).join(", ") : String(value);
}
