// The panel beside or below the board: the chain, what is being read, and the log.

import type { Link } from "../index.js";
import type { Controls } from "./controls.js";
import { details } from "./details.js";
import { type Child, el, written } from "./dom.js";
import { pieceButton } from "./faces.js";
import type { Line } from "./log.js";
import { pileButtons } from "./piles.js";
import type { Piece } from "./table.js";
import { isUnit, nameOf, unitOf } from "./things.js";

export function panel(controls: Controls, hovered: Piece | undefined): HTMLElement {
  const { match, selected, table } = controls;
  const links = match.state.chain.map((link, place) => linkButton(link, place, controls));
  const chain = el("div", "chain", ...links);
  const thing = (hovered ?? selected)?.thing;
  const reader = el("div", "reader", thing ? details(thing, match) : null);
  // A leader's piles have a bar of their own.
  if (thing && isUnit(thing) && !match.state.leaders.includes(thing.entity)) reader.append(el("div", "piles", ...pileButtons(thing, match, [])));
  const log = el("div", "log", el("div", "lines", ...match.log.map(logLine)));
  log.setAttribute("aria-label", "Log");
  log.tabIndex = 0;
  const element = el("aside", "panel", chain, reader, log);
  element.classList.toggle("has-selection", Boolean(selected?.thing));
  element.classList.toggle("has-chain", table.links.length > 0);
  return element;
}

function linkButton(link: Link, place: number, controls: Controls): Child {
  const { match, table } = controls;
  const piece = table.links[place];
  const name = (entity: number): string => {
    const thing = match.look(entity);
    return thing ? nameOf(thing, match.state) : "a hidden card";
  };
  const title = link.title && link.title !== name(link.holder) ? `${name(link.holder)}: ${link.title}` : name(link.holder);
  const aim = link.targets.length > 0 ? `at ${link.targets.map(name).join(", ")}` : "";
  const detail = [link.modes.join(" + "), aim].filter((part) => part !== "").join(", ");
  const words = el("span", "", written("b", "", title), written("small", "", link.negated ? "negated" : detail));
  const side = unitOf(match.state, link.player)?.side ?? "player";
  const element = pieceButton(`link is-${side}`, piece, controls, el("span", "place", String(place + 1)), words);
  element.classList.toggle("is-negated", link.negated !== null);
  element.classList.toggle("is-resolving", link.is_resolving);
  return element;
}

function logLine({ parts, tone }: Line): HTMLElement {
  const words = parts.map((part, place) => (place % 2 === 1 ? written("span", "", part) : part));
  return el("p", `line is-${tone}`, ...words);
}
