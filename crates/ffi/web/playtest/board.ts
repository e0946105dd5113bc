// The two sides of a fight, and the camp between fights.

import type { Hit, Intent, Side, Unit } from "../index.js";
import type { Controls } from "./controls.js";
import { type Child, el, written } from "./dom.js";
import { cardFace, picture, pieceButton, statusChips } from "./faces.js";
import { energyOrb, pileButtons } from "./piles.js";
import type { Piece } from "./table.js";
import { intentFigure, inWords, isUnit, numberedName, unitOf } from "./things.js";

export function board(controls: Controls): HTMLElement {
  const element = el("section", "board", rivalBar(controls), el("div", "sides", side("player", controls), side("enemy", controls)));
  element.setAttribute("aria-label", "Board");
  return element;
}

export function camp(controls: Controls): HTMLElement {
  const { table, choice } = controls;
  return el(
    "section",
    "camp",
    side("player", controls),
    choice && written("h2", "", choice.prompt),
    table.offers.length > 0 && el("div", "offers", ...table.offers.map((offer) => cardFace(offer, controls))),
    wordOptions(controls),
  );
}

export function wordOptions(controls: Controls): Child {
  const options = controls.table.words.map((piece) => pieceButton("button", piece, controls, written("span", "", piece.name)));
  return options.length > 0 && el("div", "words", ...options);
}

/** Only an enemy with cards has one. */
function rivalBar(controls: Controls): Child {
  const { state } = controls.match;
  const rival = unitOf(state, state.leaders[1]);
  if (!rival || Object.values(rival.zones).every((cards) => cards.length === 0)) return null;
  return el("div", "rival", el("small", "", "Rival"), energyOrb(rival), ...pileButtons(rival, controls.match, ["hand", "deck"]));
}

function side(which: Side, controls: Controls): HTMLElement {
  const element = el("div", `side is-${which}`);
  for (const piece of controls.table.units) {
    if (piece.thing && isUnit(piece.thing) && piece.thing.side === which) element.append(unitFigure(piece, piece.thing, controls));
  }
  element.style.setProperty("--units", String(element.childElementCount));
  return element;
}

function unitFigure(piece: Piece, unit: Unit, controls: Controls): HTMLElement {
  const hit = controls.hits.find((hit) => hit.unit === unit.entity);
  const figure = pieceButton(
    "unit",
    piece,
    controls,
    unit.intent && intentPill(unit.intent),
    picture(unit.art, unit.name),
    written("span", "name", numberedName(unit, controls.match.state)),
    healthBar(unit),
    el("span", "statuses", ...statChips(unit), ...statusChips(unit.statuses), ...markChips(unit)),
    hit ? hitBadge(hit) : null,
  );
  figure.classList.toggle("is-away", unit.is_away || !unit.is_alive);
  return figure;
}

function intentPill(intent: Intent): HTMLElement {
  if (intent.is_hidden) return el("span", "intent", "?");
  return el("span", `intent is-${intent.look}`, written("span", "", intent.name), el("b", "", intentFigure(intent)));
}

function healthBar({ hp, max_hp, block }: Unit): HTMLElement {
  const fill = el("span", "fill");
  fill.style.width = `${Math.min(Math.max((100 * hp) / max_hp, 0), 100)}%`;
  const shield = block > 0 && el("span", "block", String(block));
  if (shield) shield.title = "Block";
  return el("span", "health", fill, el("span", "figure", `${hp}/${max_hp}`), shield);
}

function statChips(unit: Unit): HTMLElement[] {
  return Object.entries(unit.stats).map(([stat, value]) => {
    const chip = el("span", "stat", written("span", "", inWords(stat)), el("b", "", String(value)));
    chip.title = inWords(stat);
    return chip;
  });
}

function markChips(unit: Unit): HTMLElement[] {
  const marks = unit.gained_tags.map(inWords);
  if (unit.attachments.length > 0) marks.push(`${unit.attachments.length} attached`);
  if (unit.is_suppressed) marks.push("suppressed");
  if (unit.is_away) marks.push("sits out");
  return marks.map((mark) => written("span", "mark", mark));
}

function hitBadge({ damage, most_damage, kills }: Hit): HTMLElement {
  const figure = damage === most_damage ? `−${damage}` : `−${damage} to ${most_damage}`;
  return el("span", "hit", kills ? `${figure}, kills` : figure);
}
