// The exported game: fetching it, and what the menu needs from its definitions.

import { type Content, load, type Setup } from "../index.js";

const BUNDLE = "game/cards.json";
const WASM = "cardwave_ffi.wasm";

/** The part of a card's picture that shows, in percent. */
export interface Crop {
  x?: number;
  y?: number;
  zoom?: number;
}

interface Definition {
  id: string;
  name?: string;
  text?: string;
  art?: string;
  crop?: Crop;
  deck?: Record<string, number>;
  enemies?: string[];
  player?: string;
}

interface Bundle {
  project: {
    name?: string;
    rules?: string;
    /** By language, then by context, then by source text. */
    translations?: Partial<Record<string, Partial<Record<string, Partial<Record<string, string>>>>>>;
  };
  definitions: Partial<Record<Kind, Definition>>[];
}

type Kind = "Campaign" | "Card" | "Encounter" | "Potion" | "Relic" | "Rules" | "Status" | "Unit";

/** Something that the menu can start. */
export interface Start {
  kind: "Campaign" | "Encounter" | "Unit";
  id: string;
  setup: Setup;
}

const LINKED_KINDS: Partial<Record<string, Kind>> = { card: "Card", potion: "Potion", relic: "Relic", status: "Status", unit: "Unit" };

export class Project {
  readonly name: string;

  private constructor(
    readonly content: Content,
    private readonly bundle: Bundle,
  ) {
    this.name = bundle.project.name || "Playtest";
  }

  static async fetch(): Promise<Project> {
    const [bundle, wasm] = await Promise.all([fetchFile(BUNDLE), fetchFile(WASM)]);
    const text = await bundle.text();
    const parsed = parseBundle(text);
    return new Project(await load(text, await wasm.arrayBuffer()), parsed);
  }

  starts(): Start[] {
    const campaigns = this.all("Campaign").map(({ id }): Start => ({ kind: "Campaign", id, setup: { campaign: id } }));
    const encounters = this.all("Encounter").map(({ id }): Start => ({ kind: "Encounter", id, setup: { encounter: id } }));
    return [...campaigns, ...(encounters.length > 0 ? encounters : this.loneEnemies())];
  }

  nameOf(kind: Kind, id: string, language: string): string {
    return this.translated(kind, id, "name", language) || id;
  }

  /** The wrapper words only what is in a battle, so the names in a menu's texts are filled in here. */
  textOf(kind: Kind, id: string, language: string): string {
    const link = /\{(\w+):([^|{}]+)(?:\|([^{}]*))?\}/g;
    return this.translated(kind, id, "text", language).replace(link, (_, linkKind: string, linkId: string, words?: string) => {
      const linked = LINKED_KINDS[linkKind];
      return words ?? (linked ? this.nameOf(linked, linkId, language) : linkId);
    });
  }

  /** The picture of whoever is fought, or for a campaign of the player. */
  artOf({ kind, id }: Start): string {
    const units = { Unit: id, Campaign: this.playerId(), Encounter: this.find(kind, id)?.enemies?.[0] ?? "" };
    return this.find("Unit", units[kind])?.art ?? "";
  }

  cropOf(cardId: string): Crop | undefined {
    return this.find("Card", cardId)?.crop;
  }

  private loneEnemies(): Start[] {
    const player = this.playerId();
    const hasDeck = Object.keys(this.find("Unit", player)?.deck ?? {}).length > 0;
    // With no deck there would be nothing to try.
    const deck = hasDeck ? undefined : this.all("Card").map((card) => card.id);
    const enemies = this.all("Unit").filter(({ id }) => id !== player && id !== "player");
    return enemies.map(({ id }) => ({ kind: "Unit", id, setup: { enemies: [id], deck } }));
  }

  private playerId(): string {
    const ownRules = this.all("Rules").find(({ id }) => id !== "default");
    const rules = this.find("Rules", this.bundle.project.rules || (ownRules?.id ?? "default"));
    return rules?.player ?? "player";
  }

  private translated(kind: Kind, id: string, field: "name" | "text", language: string): string {
    const source = this.find(kind, id)?.[field] ?? "";
    const context = `${kind.toLowerCase()}/${id}/${field}`;
    return this.bundle.project.translations?.[language]?.[context]?.[source] ?? source;
  }

  private all(kind: Kind): Definition[] {
    return this.bundle.definitions.flatMap((definition) => definition[kind] ?? []);
  }

  private find(kind: Kind, id: string): Definition | undefined {
    return this.bundle.definitions.find((definition) => definition[kind]?.id === id)?.[kind];
  }
}

async function fetchFile(path: string): Promise<Response> {
  // A designer replaces these files often, so a cached copy is used only if the host says that it is current.
  const response = await fetch(path, { cache: "no-cache" }).catch(() => {
    throw new Error(`${path} cannot be fetched. Check your connection.`);
  });
  if (!response.ok) throw new Error(`${path} cannot be fetched: the host answers ${response.status}. Copy the whole playtest folder to it.`);
  return response;
}

function parseBundle(text: string): Bundle {
  try {
    return JSON.parse(text) as Bundle;
  } catch {
    throw new Error(`${BUNDLE} is damaged, or is not a Cardwave game. Export the playtest again.`);
  }
}
