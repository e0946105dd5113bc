// Cardwave with its wasm inside, and results that are parsed and typed.

import { load as loadRaw } from "./cardwave.mjs";
import type { Action, Awaiting, Card, Entry, Event, Preview, Setup, State, Thing, Thought } from "./shapes.js";

export { CardwaveError } from "./cardwave.mjs";
export type * from "./shapes.js";

type RawContent = Awaited<ReturnType<typeof loadRaw>>;
type RawBattle = ReturnType<RawContent["start"]>;
type Inputs = Omit<ReturnType<RawBattle["seat"]>, "concede">;

/** One player's inputs, which are refused if they are another's to make. */
export type Seat = ReturnType<RawBattle["seat"]> & { act(action: Action): void };

/** One battle or campaign. An input only begins a wave, and `run` does the work. Call `free` when done with it. */
export interface Battle extends Omit<RawBattle, "state" | "entity" | "events" | "deck" | "preview" | "think" | "carryOver" | "seat" | "run" | "actions"> {
  /** The same battle with its results as JSON text, in which figures past 2^53 are exact. */
  readonly raw: RawBattle;
  /** Runs until the wave ends or needs something, or for at most so many steps. */
  run(steps?: number): Awaiting;
  /** Ending the turn comes last. There are none during a wave, or once the battle is over. */
  actions(): Action[];
  act(action: Action): void;
  seat(player: number): Seat;
  /** As one unit may see it, or whole. */
  state(viewer?: number): State;
  entity(entity: number, viewer?: number, target?: number): Thing | null;
  events(viewer?: number, clear?: boolean): Event[];
  /** The cards in a unit's own deck, by name. */
  deck(viewer: number): Card[];
  /** Whom a card or potion would hit, and for how much. */
  preview(subject: number, target?: number): Preview;
  /** The bot's best move so far. It plays out `slice` more moves of its `budget`; 0 is all, and the usual. */
  think(budget?: number, slice?: number): Thought;
  /** All that lasts, as a setup that needs only its enemies. */
  carryOver(): Setup;
}

export interface Content {
  start(setup: Setup, seed: number | bigint): Battle;
  load(save: string): Battle;
  /** The cards of a deck, or else all, as they are printed. */
  cards(deck?: Entry[], language?: string): Card[];
  /** First the one that it is written in. */
  languages(): string[];
}

/** Loads an exported bundle. `wasm` is needed only where the package's own file cannot be fetched. */
export async function load(bundle: string, wasm?: BufferSource): Promise<Content> {
  const content = await loadRaw(wasm ?? (await ownWasm()), bundle);
  return {
    start(setup, seed) {
      JSON.stringify([setup, typeof seed === "bigint" ? 0 : seed], refuseRounded);
      return typed(content.start(setup, seed));
    },
    load: (save) => typed(content.load(save)),
    cards: (deck, language) => JSON.parse(content.cards(deck, language)) as Card[],
    languages: () => JSON.parse(content.languages()) as string[],
  };
}

function refuseRounded(_: string, value: unknown): unknown {
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    throw new RangeError(`${String(value)} is past 2^53, where a number may have been rounded`);
  }
  return value;
}

async function ownWasm(): Promise<BufferSource> {
  const url = new URL("./cardwave_ffi.wasm", import.meta.url);
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} cannot be fetched: ${String(response.status)}`);
  return response.arrayBuffer();
}

function act(inputs: Inputs, { kind, subject, target, ability }: Action): void {
  switch (kind) {
    case "play":
      return inputs.play(subject, target);
    case "activate":
      return inputs.activate(subject, ability);
    case "use_potion":
      return inputs.usePotion(subject, target);
    case "end_turn":
      return inputs.endTurn();
    default:
      throw new TypeError(`there is no kind of action ${JSON.stringify(kind)}`);
  }
}

/** The raw layer takes `null`, `""` and nothing at all for 0, as it always has. */
function numeric(value: unknown, what: string): number {
  if (typeof value !== "number") throw new TypeError(`${what} must be a number, and is ${String(JSON.stringify(value))}`);
  return value;
}

function flag(value: unknown): boolean {
  if (typeof value !== "boolean") throw new TypeError(`true or false is needed, and not a ${typeof value}`);
  return value;
}

function picksOf(picks: ArrayLike<number>): number[] {
  if (typeof picks !== "object") throw new TypeError(`the picks must be an array, and are a ${typeof picks}`);
  return Array.from(picks, (pick) => numeric(pick, "a pick"));
}

function typed(raw: RawBattle): Battle {
  return {
    ...raw,
    raw,
    act: (action) => act(raw, action),
    choose: (picks) => raw.choose(picksOf(picks)),
    moveItem: (item, place) => raw.moveItem(item, numeric(place, "the place")),
    seat: (player) => ({
      ...raw.seat(player),
      act: (action) => act(raw.seat(player), action),
      choose: (picks) => raw.seat(player).choose(picksOf(picks)),
    }),
    state: (viewer) => JSON.parse(raw.state(viewer)) as State,
    entity: (entity, viewer, target) => JSON.parse(raw.entity(entity, viewer, target)) as Thing | null,
    setPresenter: (isThere) => raw.setPresenter(flag(isThere)),
    events: (viewer, clear = true) => JSON.parse(raw.events(viewer, flag(clear))) as Event[],
    deck: (viewer) => JSON.parse(raw.deck(viewer)) as Card[],
    preview: (subject, target) => JSON.parse(raw.preview(subject, target)) as Preview,
    think: (budget, slice) => JSON.parse(raw.think(budget, slice)) as Thought,
    carryOver: () => JSON.parse(raw.carryOver()) as Setup,
  };
}
