// All that can be tapped, and where it lies.

import type { Action, Card, Offer, State, Thing } from "../index.js";
import type { Match } from "./match.js";
import { isCard, isInCamp, nameOf, seenCards, standing } from "./things.js";

export interface Piece {
  key: string;
  name: string;
  /** `null` for an option that is only words. */
  thing: Thing | null;
  /** Its place among the options of the open Choice. */
  option?: number;
  price?: number;
  /** For a card that is offered from outside the hand. */
  zone?: string;
}

export class Table {
  readonly units: Piece[];
  readonly relics: Piece[];
  readonly potions: Piece[];
  /** One for each link of the chain. */
  readonly links: Piece[];
  readonly hand: Piece[];
  /** Cards and items that are offered, and that lie nowhere else on the screen. */
  readonly offers: Piece[] = [];
  /** Options that have no picture. */
  readonly words: Piece[] = [];
  private readonly state: State;

  constructor(private readonly match: Match) {
    const state = match.state;
    this.state = state;
    const units = standing(state);
    const ownUnits = units.filter((unit) => unit.side === "player");
    this.units = units.map((unit) => this.pieceOf(unit));
    this.relics = state.relics.map((relic) => this.pieceOf(relic));
    this.potions = state.potions.map((potion) => this.pieceOf(potion));
    this.hand = ownUnits.flatMap((unit) => seenCards(unit.zones.hand)).map((card) => this.pieceOf(card));
    this.links = state.chain.map((link, place) => ({ key: `link-${place}`, name: link.title, thing: match.look(link.holder) }));
    if (match.waitsFor !== "player") return;
    this.addSubjects(match.actions);
    this.addOptions(state.choice?.options ?? []);
  }

  find(key: string | undefined): Piece | undefined {
    return [...this.inPlace(), ...this.links, ...this.offers, ...this.words].find((piece) => piece.key === key);
  }

  /** A pick among cards from elsewhere takes the hand's place, while a response lies beside it. */
  showsHand(): boolean {
    const choice = this.state.choice;
    return !choice || choice.is_response || this.offers.length === 0 || this.hand.some((card) => card.option !== undefined);
  }

  private inPlace(): Piece[] {
    return [...this.units, ...this.relics, ...this.potions, ...this.hand];
  }

  private pieceOf(thing: Thing): Piece {
    return { key: String(thing.entity), name: nameOf(thing, this.state), thing };
  }

  private addSubjects(actions: Action[]): void {
    for (const { kind, subject } of actions) {
      if (kind === "end_turn" || this.find(String(subject))) continue;
      const thing = this.match.look(subject);
      const hidden = { key: String(subject), name: "Hidden card", thing: null };
      this.offers.push(thing ? { ...this.pieceOf(thing), zone: this.zoneOf(thing) } : hidden);
    }
  }

  private addOptions(options: Offer[]): void {
    const isShop = options.some((offer) => offer.price !== null);
    for (const [option, offer] of options.entries()) {
      const isOnlyOne = options.filter((other) => other.entity === offer.entity).length === 1;
      const lying = this.inPlace().find((piece) => piece.key === String(offer.entity));
      if (lying && isOnlyOne && !isInCamp(this.state)) lying.option = option;
      else if (!isShop) this.addOffer(offer, `option-${option}`, option);
    }
    if (!isShop) return;
    // The Choice has only the wares that the player can pay for.
    for (const [place, ware] of this.state.wares.entries()) {
      const option = options.findIndex((offer) => offer.entity === ware.entity);
      this.addOffer(ware, `ware-${place}`, option < 0 ? undefined : option);
    }
  }

  private addOffer(offer: Offer, key: string, option: number | undefined): void {
    const pictured = offer.card ?? offer.item;
    const thing = pictured ?? this.match.look(offer.entity ?? 0);
    const zone = offer.card && !isInCamp(this.state) ? this.zoneOf(offer.card) : undefined;
    const piece = { key, name: thing ? nameOf(thing, this.state) : offer.name, thing, option, zone, price: offer.price ?? undefined };
    (pictured ? this.offers : this.words).push(piece);
  }

  private zoneOf(thing: Thing): string | undefined {
    if (!isCard(thing)) return undefined;
    const holds = (cards: (Card | null)[]): boolean => cards.some((card) => card?.entity === thing.entity);
    const zones = this.state.units.flatMap((unit) => Object.entries(unit.zones));
    return zones.find(([, cards]) => holds(cards))?.[0];
  }
}
