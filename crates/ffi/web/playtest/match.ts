// One battle or campaign under way. It runs the waves, the timers and the rival, and stops where the playtester is to
// decide. Nothing else holds the battle, and every question here names the player as its viewer.

import { type Action, type Battle, type Card, CardwaveError, type Event, type Hit, type State, type Thing } from "../index.js";
import { describe, type Line } from "./log.js";
import { pause, think, yieldIfDue } from "./pacing.js";
import type { Project, Start } from "./project.js";
import type { SavedMatch, Settings } from "./storage.js";
import { unitOf } from "./things.js";

/** The player's unit is the first entity of a battle. To ask who it is would take the view that hides nothing. */
const PLAYER = 1;
const LOG_LINES = 200;
const OWN_MOVE_PAUSE_MS = 90;
const OTHERS_MOVE_PAUSE_MS = 450;
/** A longer wave may be an endless loop, and is hurried to its step limit. */
const PAUSES_A_WAVE = 40;
const SINGLE_STEPS_A_WAVE = 500;
const HURRIED_STEPS = 2000;
const TICK_SECONDS = 0.1;

export interface Watcher {
  /** There is something new to show. */
  changed(events: Event[]): void;
  /** This is a good point to come back to after a reload. */
  saved(match: SavedMatch): void;
  crashed(error: unknown): void;
}

export class Match {
  state: State;
  /** Empty unless the playtester is to act. */
  actions: Action[] = [];
  waitsFor: "wave" | "rival" | "player" | "nothing" = "wave";
  /** The latest fault that has not been dismissed. */
  fault = "";
  private watcher: Watcher | null = null;
  private lastRecording = "";

  private constructor(
    private readonly battle: Battle,
    readonly project: Project,
    private readonly settings: Settings,
    readonly start: Start,
    readonly seed: string,
    public log: Line[],
  ) {
    battle.setLanguage(settings.language);
    this.state = battle.state(PLAYER);
  }

  static begin(project: Project, settings: Settings, start: Start, seed: string): Match {
    const battle = project.content.start({ ...start.setup, record: true }, BigInt(seed));
    return new Match(battle, project, settings, start, seed, []);
  }

  static resume(project: Project, settings: Settings, saved: SavedMatch): Match {
    return new Match(project.content.load(saved.save), project, settings, saved.start, saved.seed, saved.log);
  }

  play(watcher: Watcher): void {
    this.watcher = watcher;
    this.goOn(OWN_MOVE_PAUSE_MS);
  }

  close(): void {
    this.save();
    this.watcher = null;
    this.battle.free();
  }

  /** Each input gives the reason if it is refused, and otherwise an empty text. */
  act(action: Action): string {
    const pauseMs = action.kind === "end_turn" ? OTHERS_MOVE_PAUSE_MS : OWN_MOVE_PAUSE_MS;
    return this.give(() => this.battle.act(action), pauseMs);
  }

  choose(picks: number[]): string {
    const pauseMs = this.state.choice?.is_response ? OTHERS_MOVE_PAUSE_MS : OWN_MOVE_PAUSE_MS;
    return this.give(() => this.battle.choose(picks), pauseMs);
  }

  discardPotion(potion: number): string {
    return this.give(() => this.battle.discardPotion(potion), OWN_MOVE_PAUSE_MS);
  }

  moveItem(item: number, place: number): string {
    return this.give(() => this.battle.moveItem(item, place), OWN_MOVE_PAUSE_MS);
  }

  /** `null` if it is hidden. */
  look(entity: number): Thing | null {
    if (entity === 0) return null;
    return unitOf(this.state, entity) ?? this.battle.entity(entity, PLAYER);
  }

  ownDeck(): Card[] {
    return this.battle.deck(PLAYER);
  }

  preview({ kind, subject, target }: Action): Hit[] {
    if (kind !== "play" && kind !== "use_potion") return [];
    try {
      return this.battle.preview(subject, target).hits;
    } catch (error) {
      if (error instanceof CardwaveError) return [];
      throw error;
    }
  }

  /** After a crash the battle cannot be asked, so the recording then ends at the last input. */
  recording(): string {
    return this.watcher ? this.battle.recording() : this.lastRecording;
  }

  private give(input: () => void, pauseMs: number): string {
    if (this.waitsFor !== "player") return "It is not your move.";
    try {
      input();
    } catch (error) {
      if (error instanceof CardwaveError) return error.message;
      this.crash(error);
      return "";
    }
    this.goOn(pauseMs);
    return "";
  }

  private goOn(pauseMs: number): void {
    this.runToPlayer(pauseMs).catch((error: unknown) => this.crash(error));
  }

  private crash(error: unknown): void {
    const watcher = this.watcher;
    this.watcher = null;
    watcher?.crashed(error);
  }

  /** The match may be closed during any `await`, and its battle is then gone. */
  private async runToPlayer(pauseMs: number): Promise<void> {
    await this.runWave(pauseMs);
    while (this.watcher && this.isRivalsMove()) {
      this.announce("rival");
      const thought = await think(this.battle, () => this.watcher !== null);
      if (!thought || !this.watcher) return;
      if (thought.action) this.battle.act(thought.action);
      else this.battle.choose(thought.picks);
      await this.runWave(OTHERS_MOVE_PAUSE_MS);
    }
    if (!this.watcher) return;
    this.actions = this.battle.actions();
    this.save();
    this.announce(this.state.outcome ? "nothing" : "player");
  }

  /** A step at a time, so that the board keeps up with the log. */
  private async runWave(pauseMs: number): Promise<void> {
    this.actions = [];
    this.save();
    this.announce("wave");
    let pauses = 0;
    for (let slices = 0; this.watcher; slices++) {
      const awaiting = this.battle.run(slices < SINGLE_STEPS_A_WAVE ? 1 : HURRIED_STEPS);
      const hasNews = this.takeEvents();
      if (hasNews && !this.settings.isFast && pauses < PAUSES_A_WAVE) {
        pauses += 1;
        // The end of a fight must be seen before the camp takes its place.
        await pause(this.state.campaign && this.log.at(-1)?.tone === "heading" ? OTHERS_MOVE_PAUSE_MS : pauseMs);
      }
      if (awaiting === "input" || awaiting === "choice") return;
      if (awaiting === "steps") await yieldIfDue();
      else await this.passTime();
    }
  }

  /** The page holds no gate, so one that a graph waits at can only time out. */
  private async passTime(): Promise<void> {
    const left = this.state.seconds_left ?? TICK_SECONDS;
    const seconds = this.settings.isFast ? left : Math.min(left, TICK_SECONDS);
    this.watcher?.changed([]);
    await pause(this.settings.isFast ? 0 : seconds * 1000);
    // A battle counts in millionths, and a tick that rounded to none would never end the wait.
    if (this.watcher) this.battle.tick(Math.max(seconds, 0.000001));
  }

  /** Says whether any of them was worth a line. */
  private takeEvents(): boolean {
    const before = this.state;
    const events = this.battle.events(PLAYER);
    this.state = this.battle.state(PLAYER);
    for (const event of events) {
      if (event.type === "fault" || event.type === "question_fault") this.fault = event.text;
    }
    const context = {
      before,
      state: this.state,
      look: (entity: number) => this.look(entity),
      encounterName: (id: string) => this.project.nameOf("Encounter", id, this.state.language),
    };
    const latest = events.filter((event) => event.type !== "changed").slice(-LOG_LINES);
    const lines = latest.flatMap((event) => describe(event, context) ?? []);
    if (lines.length === 0) return false;
    this.log = [...this.log, ...lines].slice(-LOG_LINES);
    this.watcher?.changed(latest);
    return true;
  }

  private isRivalsMove(): boolean {
    const { outcome, choice, active } = this.state;
    if (outcome) return false;
    return choice ? choice.options === null : unitOf(this.state, active)?.side === "enemy";
  }

  private announce(waitsFor: Match["waitsFor"]): void {
    this.waitsFor = waitsFor;
    this.watcher?.changed([]);
  }

  private save(): void {
    if (!this.watcher) return;
    this.lastRecording = this.battle.recording();
    this.watcher.saved({ start: this.start, seed: this.seed, save: this.battle.save(), log: this.log });
  }
}
