// Events as lines that a playtester can follow.

import type { Event, Outcome, State, Thing } from "../index.js";
import { inWords, isCard, nameOf, unitOf, valueInWords } from "./things.js";

export interface Line {
  /** The page's own words at even places, and the designer's at odd ones. */
  parts: string[];
  tone: "plain" | "heading" | "move" | "fault";
}

/** What is needed to word a batch of events. */
export interface Context {
  /** As it was before the events. */
  before: State;
  state: State;
  look(entity: number): Thing | null;
  encounterName(id: string): string;
}

type Happening<Type extends Event["type"]> = Extract<Event, { type: Type }>;

const ENDINGS: Record<Outcome, string> = {
  win: "The fight is won",
  loss: "The fight is lost",
  draw: "The fight is drawn",
  fault: "A fault ends the fight",
};

function inTone(tone: Line["tone"]) {
  return (own: TemplateStringsArray, ...values: (string | number)[]): Line => {
    const parts = own.flatMap((words, place) => (place < values.length ? [words, String(values[place])] : [words]));
    return { parts, tone };
  };
}

const plain = inTone("plain");
const heading = inTone("heading");
const move = inTone("move");
const fault = inTone("fault");

function named(entity: number, context: Context): string {
  const thing = context.look(entity);
  return thing ? nameOf(thing, context.state) : "a hidden card";
}

/** `null` for an event that is not worth a line. */
export function describe(event: Event, context: Context): Line | null {
  const name = (entity: number): string => named(entity, context);
  switch (event.type) {
    case "fight_began":
      return heading`Fight ${event.number}: ${context.encounterName(event.encounter)}`;
    case "ended":
      return context.state.campaign && context.state.outcome ? heading`The campaign is over` : heading`${ENDINGS[event.outcome]}`;
    case "turn_started":
      return unitOf(context.state, event.unit)?.side === "enemy" ? heading`Turn ${event.turn}: the rival` : heading`Turn ${event.turn}`;
    case "card_played":
      return played(event, context);
    case "potion_used":
      return move`You use ${name(event.potion)}`;
    case "acted":
      return acted(event, context);
    case "link_added":
      return activated(event, context);
    case "link_aimed":
      return event.targets.length > 0 ? plain`It is aimed at ${event.targets.map(name).join(", ")}` : null;
    case "link_resolving":
      return context.look(event.host) ? null : move`A hidden card is used`;
    case "link_negated":
      return plain`${name(event.host)} is negated`;
    case "link_fizzled":
      return plain`${name(event.host)} has lost its target or its attacker`;
    case "damaged":
      if (event.blocked === 0) return plain`${name(event.target)} takes ${event.lost} damage`;
      return plain`${name(event.target)} blocks ${event.blocked} and takes ${event.lost} damage`;
    case "healed":
      return event.amount > 0 ? plain`${name(event.target)} heals ${event.amount}` : null;
    case "block_gained":
      return plain`${name(event.target)} gains ${event.amount} block`;
    case "status_changed":
      if (event.to === 0) return plain`${name(event.holder)} loses ${name(event.status)}`;
      // A unit's starting statuses come before it has arrived.
      return context.before.line.includes(event.holder) ? plain`${name(event.holder)} has ${name(event.status)} ${event.to}` : null;
    case "stat_changed":
      return event.cause ? plain`${name(event.entity)} has ${event.to} ${inWords(event.stat)}` : null;
    case "variable_changed":
      return plain`${inWords(event.name)} is now ${valueInWords(event.value)}`;
    case "card_moved":
      return moved(event, context);
    case "revealed":
      return event.cause ? plain`${name(event.card)} is revealed` : null;
    case "attached":
      return event.bearer ? plain`${name(event.card)} is attached to ${name(event.bearer)}` : null;
    case "draw_forbidden":
      return plain`${name(event.unit)} cannot draw: ${event.reason}`;
    case "deck_changed":
      return plain`Your deck changes: ${name(event.card)}`;
    case "item_gained":
      return plain`You gain ${name(event.item)}`;
    case "item_lost":
      return plain`${name(event.item)} is gone`;
    case "summoned":
      return plain`${name(event.unit)} arrives`;
    case "died":
      return plain`${name(event.unit)} dies`;
    case "left":
      return plain`${name(event.unit)} leaves`;
    case "sat_out":
      return plain`${name(event.unit)} sits out`;
    case "returned":
      return plain`${name(event.unit)} returns`;
    case "unit_moved":
      return plain`${name(event.unit)} moves to place ${event.position} on the ${event.side}’s side`;
    case "log":
      return plain`${event.text}`;
    case "fault":
    case "question_fault":
      return fault`Fault: ${event.text}`;
    default:
      return null;
  }
}

function played(event: Happening<"card_played">, context: Context): Line {
  const card = context.look(event.card);
  if (!card || !isCard(card)) return move`A hidden card is played`;
  const name = named(event.card, context);
  if (event.replay) return move`${name} is played again`;
  // The playtester has had no chance to read the other side's card.
  if (unitOf(context.state, card.controller)?.side === "enemy") {
    const player = named(card.controller, context);
    return card.text ? move`${player} plays ${name}: ${card.text}` : move`${player} plays ${name}`;
  }
  return event.target ? move`You play ${name} at ${named(event.target, context)}` : move`You play ${name}`;
}

function acted(event: Happening<"acted">, context: Context): Line {
  const name = named(event.unit, context);
  const intent = unitOf(context.before, event.unit)?.intent;
  return intent && !intent.is_hidden ? move`${name} uses ${intent.name}` : move`${name} acts`;
}

function activated(event: Happening<"link_added">, context: Context): Line | null {
  const link = context.state.chain.at(event.link - 1);
  const holder = link ? link.holder : event.host;
  // A card from the rival's hand is shown only once it has been paid for, and has its line then.
  if (!context.look(holder)) return null;
  return move`${named(holder, context)} uses ${link?.title ?? inWords(event.ability)}`;
}

function moved(event: Happening<"card_moved">, context: Context): Line | null {
  // The rules deal and discard each turn, and every played card passes through `resolving`.
  if (!event.cause || event.from === "resolving" || event.to === "resolving") return null;
  const card = named(event.card, context);
  if (event.from === "deck" && event.to === "hand") return plain`${named(event.unit, context)} draws ${card}`;
  return event.to ? plain`${card} goes to ${inWords(event.to)}` : plain`${card} leaves play`;
}
