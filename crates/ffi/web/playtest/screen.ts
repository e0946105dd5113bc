// The screen of a match, put together from its parts whenever something changes.

import type { Event, Outcome } from "../index.js";
import { board, camp, wordOptions } from "./board.js";
import { Controls } from "./controls.js";
import { button, type Child, el, update, written } from "./dom.js";
import { showEffects } from "./effects.js";
import { cardFace, itemIcon } from "./faces.js";
import type { Match } from "./match.js";
import { panel } from "./panel.js";
import { energyOrb, pileButtons } from "./piles.js";
import { promptBar } from "./prompt.js";
import { downloadButton } from "./recording.js";
import { inWords, isInCamp, unitOf, valueInWords } from "./things.js";

const HEADLINES: Record<Outcome, string> = { win: "Victory", loss: "Defeat", draw: "Draw", fault: "Stopped by a fault" };
/** More cards than this are drawn smaller. */
const ROOMY_HAND = 5;

export interface Exits {
  toMenu(): void;
  /** With a new seed, unless it is given one. */
  playAgain(seed?: string): void;
}

export class Screen {
  readonly element = el("main", "match");
  private readonly controls: Controls;
  private hoveredKey: string | undefined;

  constructor(
    private readonly match: Match,
    private readonly exits: Exits,
  ) {
    this.controls = new Controls(match, () => this.draw());
    this.element.onpointermove = (event) => this.hover(event);
    this.element.onkeydown = (event) => {
      if (event.key === "Escape") this.controls.cancel();
    };
    this.element.onclick = ({ target }) => {
      if (target instanceof Element && target.matches(".board, .sides, .side, .camp, .offers, .hand")) this.controls.cancel();
    };
  }

  follow(events: Event[]): void {
    showEffects(events);
    this.controls.follow();
    this.draw();
  }

  private hover({ pointerType, target }: PointerEvent): void {
    if (pointerType !== "mouse" || !(target instanceof Element)) return;
    const key = target.closest<HTMLElement>("[data-key]")?.dataset.key;
    if (key === this.hoveredKey) return;
    this.hoveredKey = key;
    this.draw();
  }

  private draw(): void {
    const { controls, match } = this;
    const inCamp = isInCamp(match.state);
    this.element.dataset.waitsFor = match.waitsFor;
    this.element.classList.toggle("is-in-camp", inCamp);
    update(
      this.element,
      this.topBar(),
      this.faultBanner(),
      inCamp ? camp(controls) : board(controls),
      panel(controls, controls.table.find(this.hoveredKey)),
      match.waitsFor === "nothing" && match.state.outcome ? this.ending(match.state.outcome) : this.dock(inCamp),
    );
  }

  private topBar(): HTMLElement {
    const { project, start, state, seed } = this.match;
    const place = [`Seed ${seed}`];
    if (state.turn > 0) place.unshift(`Turn ${state.turn}`);
    if (state.campaign) place.unshift(isInCamp(state) && !state.outcome ? "Camp" : `Fight ${state.campaign.fights}`);
    const title = el("div", "title", written("h1", "", project.nameOf(start.kind, start.id, state.language)), el("small", "", place.join(" · ")));
    const menu = button("", () => this.exits.toMenu(), "Menu");
    return el("header", "top", menu, title, this.belongings(), downloadButton(this.match));
  }

  private belongings(): HTMLElement {
    const { controls } = this;
    const { state } = this.match;
    const { relics, potions } = controls.table;
    const lasting = Object.entries({ ...state.variables, ...unitOf(state, state.player)?.variables });
    const variables = lasting.map(([name, value]) => el("span", "variable", written("b", "", valueInWords(value)), " ", written("span", "", inWords(name))));
    const belt = potions.length > 0 && el("small", "belt", `Potions ${potions.length}/${state.belt}`);
    const icons = [...relics, ...potions].map((item) => itemIcon(item, controls));
    return el("div", "belongings", ...variables, ...icons, belt);
  }

  /** It is there even when empty, so that what follows keeps its place. */
  private faultBanner(): HTMLElement {
    const banner = el("div", "fault");
    banner.setAttribute("role", "alert");
    if (!this.match.fault) return banner;
    const dismiss = (): void => {
      this.match.fault = "";
      this.draw();
    };
    const advice = el("b", "", "The game has a fault. Please send its designer the recording.");
    banner.append(el("p", "", advice, written("span", "", this.match.fault)), button("", dismiss, "Dismiss"));
    return banner;
  }

  private dock(inCamp: boolean): HTMLElement {
    const { controls } = this;
    if (inCamp) return el("div", "dock", this.footer(true), promptBar(controls));
    return el("div", "dock", promptBar(controls), this.hand(), this.footer(false));
  }

  private hand(): HTMLElement {
    const { controls } = this;
    const { table } = controls;
    const pieces = table.showsHand() ? [...table.hand, ...table.offers] : table.offers;
    const hand = el("div", "hand", ...pieces.map((piece) => cardFace(piece, controls)));
    hand.classList.toggle("is-crowded", pieces.length > ROOMY_HAND);
    hand.style.setProperty("--cards", String(pieces.length));
    return el("section", "tray", wordOptions(controls), hand);
  }

  private footer(inCamp: boolean): Child {
    const { controls, match } = this;
    const player = unitOf(match.state, match.state.player);
    if (!player) return null;
    if (inCamp) return el("footer", "bottom", el("div", "piles", ...pileButtons(player, match, ["deck"])));
    const always = controls.table.showsHand() ? ["deck", "discard"] : ["hand", "deck", "discard"];
    const action = match.actions.find(({ kind }) => kind === "end_turn");
    const endTurn = button("end-turn", () => action && controls.act(action), "End Turn");
    endTurn.disabled = !action;
    endTurn.classList.toggle("is-main", match.actions.length === 1);
    return el("footer", "bottom", energyOrb(player), el("div", "piles", ...pileButtons(player, match, always)), endTurn);
  }

  private ending(outcome: Outcome): HTMLElement {
    const { exits, match } = this;
    const buttons = el(
      "div",
      "buttons",
      button("is-main", () => exits.playAgain(), "Play Again"),
      button("", () => exits.playAgain(match.seed), "Same Seed"),
      downloadButton(match),
    );
    const advice = el("p", "", "Send the recording to the designer, who can replay every move of it.");
    return el("section", `ending is-${outcome}`, el("h2", "", HEADLINES[outcome]), advice, buttons);
  }
}
