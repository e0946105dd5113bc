// How cards, relics, potions and pictures look.

import type { Card, Cost, Item, Status, Thing } from "../index.js";
import type { Controls } from "./controls.js";
import { type Child, el, written } from "./dom.js";
import type { Crop, Project } from "./project.js";
import type { Piece } from "./table.js";
import { inWords, isCard, isItem } from "./things.js";

/** With no picture, it shows the first letter of the name. */
export function picture(art: string, name: string, crop?: Crop): HTMLElement {
  const image = el("span", "image");
  const frame = el("span", "picture", image);
  frame.setAttribute("aria-hidden", "true");
  if (!art) {
    image.classList.add("is-missing");
    image.textContent = [...name][0] ?? "";
    return frame;
  }
  const path = art.split(/[\\/]/).map(encodeURIComponent).join("/");
  image.style.backgroundImage = `url("game/${path}")`;
  if (crop) {
    const point = `${crop.x ?? 50}% ${crop.y ?? 50}%`;
    image.style.backgroundPosition = point;
    image.style.transformOrigin = point;
    image.style.transform = `scale(${Math.max(crop.zoom ?? 100, 100) / 100})`;
  }
  return frame;
}

export function pictureOf(thing: Thing, project: Project): HTMLElement {
  const frame = picture(thing.art, thing.name, isCard(thing) ? project.cropOf(thing.id) : undefined);
  frame.classList.toggle("is-scene", isCard(thing));
  return frame;
}

/** A button that stands for a piece, and shows what a tap on it would do. */
export function pieceButton(classes: string, piece: Piece, controls: Controls, ...children: Child[]): HTMLButtonElement {
  const pick = controls.picks.indexOf(piece.option ?? -1);
  const isOneOfSeveral = pick >= 0 && controls.choice?.most !== 1;
  const element = el("button", classes, ...children, isOneOfSeveral && el("span", "pick-number", String(pick + 1)));
  element.type = "button";
  element.dataset.key = piece.key;
  element.setAttribute("aria-pressed", String(pick >= 0 || piece === controls.selected));
  element.classList.toggle("is-offered", controls.isOffered(piece));
  element.classList.toggle("is-option", piece.option !== undefined);
  element.classList.toggle("is-target", controls.aimedAt(piece) !== undefined);
  element.onclick = () => controls.tap(piece);
  return element;
}

export function cardText(card: Card): Child[] {
  return card.parts.map(({ text, number, link }) => {
    if (!number) return link ? el("span", "term", text) : text;
    if (number.value === number.printed) return el("b", "", text);
    return el("b", number.value > number.printed ? "is-better" : "is-worse", text);
  });
}

export function costBadge({ cost, printed_cost }: { cost: Cost; printed_cost: Cost }): Child {
  if (cost === "unplayable") return null;
  const badge = el("span", "cost", String(cost).toUpperCase());
  if (typeof cost === "number" && typeof printed_cost === "number" && cost !== printed_cost) {
    badge.classList.add(cost < printed_cost ? "is-cheaper" : "is-dearer");
  }
  return badge;
}

export function statusChips(statuses: Status[]): HTMLElement[] {
  return statuses.map((status) => {
    const chip = el("span", status.is_debuff ? "status is-debuff" : "status", picture(status.art, status.name), String(status.stacks));
    chip.title = status.name;
    return chip;
  });
}

/** A card, or anything else that is offered as one. */
export function cardFace(piece: Piece, controls: Controls): HTMLElement {
  const { thing, name, zone, price } = piece;
  const card = thing && isCard(thing) ? thing : null;
  const face = pieceButton(
    "card",
    piece,
    controls,
    thing ? pictureOf(thing, controls.match.project) : picture("", "?"),
    written("span", "name", name),
    written("span", "text", ...(card ? cardText(card) : [thing?.text ?? ""])),
    card && costBadge(card),
    card && card.statuses.length > 0 && el("span", "statuses", ...statusChips(card.statuses)),
    zone !== undefined && written("span", "zone", inWords(zone)),
    price !== undefined && el("span", "price", String(price)),
  );
  face.classList.toggle("is-dull", controls.match.waitsFor === "player" && !controls.isOffered(piece));
  return face;
}

export function itemIcon(piece: Piece, controls: Controls): Child {
  const item: Item | null = piece.thing && isItem(piece.thing) ? piece.thing : null;
  if (!item) return null;
  const counter = item.counter !== null && el("span", "counter", String(item.counter));
  const icon = pieceButton(item.is_potion ? "item is-potion" : "item", piece, controls, picture(item.art, item.name), counter);
  icon.setAttribute("aria-label", item.name);
  return icon;
}
