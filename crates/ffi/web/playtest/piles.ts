// A unit's energy and zones, and the dialog that lists a zone.

import type { Unit } from "../index.js";
import { details } from "./details.js";
import { button, type Child, el, written } from "./dom.js";
import type { Match } from "./match.js";
import { inWords, seenCards, standing } from "./things.js";

const USUAL_ORDER = ["hand", "deck", "discard"];

export function energyOrb({ energy, max_energy }: Unit): HTMLElement {
  return el("span", "energy", el("b", "", `${energy}/${max_energy}`), el("small", "", "energy"));
}

/** One for each zone in `always`, and for each other that has a card which shows nowhere else. */
export function pileButtons(unit: Unit, match: Match, always: string[]): HTMLElement[] {
  const onBoard = standing(match.state).flatMap((other) => [other.card, ...other.attachments]);
  const isWorthShowing = (zone: string): boolean => {
    if (always.includes(zone)) return true;
    if (zone === "resolving" || (zone === "hand" && unit.side === "player")) return false;
    return unit.zones[zone].some((card) => !onBoard.includes(card?.entity ?? 0) || (!card && zone !== "field"));
  };
  const zones = [...new Set([...USUAL_ORDER, ...Object.keys(unit.zones)])].filter(isWorthShowing);
  return zones.map((zone) => {
    const count = el("b", "", String(unit.zones[zone].length));
    return button("pile", () => showPile(unit, zone, match), count, written("small", "", inWords(zone)));
  });
}

function showPile(unit: Unit, zone: string, match: Match): void {
  const pile = unit.zones[zone];
  const seen = seenCards(pile);
  const isUnordered = zone === "deck" && unit.entity === match.state.player && seen.length < pile.length;
  const cards = isUnordered ? match.ownDeck() : seen;
  const remarks: Child[] = [];
  if (pile.length === 0) remarks.push("It is empty.");
  if (cards.length < pile.length) remarks.push(`Hidden from you: ${pile.length - cards.length} of ${pile.length}.`);
  if (isUnordered) remarks.push("These are listed by name, and not in the order that you will draw them.");
  if (isUnordered && pile[0]) remarks.push(" On top is ", written("b", "", pile[0].name), ".");

  const title = el("h2", "", unit.side === "player" ? "Your " : "Enemy ", written("span", "", inWords(zone)), ` (${pile.length})`);
  const close = button("", () => dialog.close(), "Close");
  const list = el("div", "list", el("p", "remark", ...remarks), ...cards.map((card) => details(card, match)));
  const dialog = el("dialog", "", el("header", "", title, close), list);
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => {
    // The dialog's children fill it, so it is the target itself only on its backdrop.
    if (event.target === dialog) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
}
