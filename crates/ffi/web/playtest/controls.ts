// What a tap does. The first tap on a piece only selects it, to be read, so no single tap on one is a move.

import type { Action, Hit, OpenChoice } from "../index.js";
import type { Match } from "./match.js";
import { type Piece, Table } from "./table.js";

export class Controls {
  table: Table;
  /** Places among the options, in the order that they were picked. */
  picks: number[] = [];
  /** Why the last input was refused. */
  refusal = "";
  /** What the selected card or potion would do. */
  hits: Hit[] = [];
  private selectedKey: string | undefined;

  constructor(
    readonly match: Match,
    private readonly redraw: () => void,
  ) {
    this.table = new Table(match);
  }

  get selected(): Piece | undefined {
    return this.table.find(this.selectedKey);
  }

  /** The open Choice, if it is the playtester's. */
  get choice(): OpenChoice | null {
    return this.match.waitsFor === "player" ? this.match.state.choice : null;
  }

  /** Call it whenever the match has changed. */
  follow(): void {
    this.table = new Table(this.match);
    // What was being read while waiting must not hide a new question.
    if (this.match.waitsFor === "player") this.clear();
  }

  actionsOf(piece: Piece | undefined): Action[] {
    return this.match.actions.filter((action) => action.kind !== "end_turn" && String(action.subject) === piece?.key);
  }

  /** What the selected piece can do to this one. */
  aimedAt(piece: Piece): Action | undefined {
    return this.actionsOf(this.selected).find((action) => String(action.target) === piece.key);
  }

  /** Whether a tap on it can lead to a move. */
  isOffered(piece: Piece): boolean {
    return piece.option !== undefined || this.actionsOf(piece).length > 0;
  }

  tap(piece: Piece): void {
    const aimed = this.aimedAt(piece);
    const actions = this.actionsOf(piece);
    if (aimed) this.act(aimed);
    else if (piece.option !== undefined) this.pick(piece, piece.option);
    else if (piece !== this.selected) this.select(piece);
    else if (actions.length === 1 && actions[0].kind === "play") this.act(actions[0]);
    else this.cancel();
  }

  cancel(): void {
    this.clear();
    this.redraw();
  }

  act(action: Action): void {
    this.give(() => this.match.act(action));
  }

  choose(picks: number[]): void {
    this.give(() => this.match.choose(picks));
  }

  /** Makes an input, which gives its refusal or an empty text. */
  give(input: () => string): void {
    this.clear();
    this.refusal = input();
    this.redraw();
  }

  private pick(piece: Piece, option: number): void {
    const most = this.choice?.most ?? 1;
    const isPicked = this.picks.includes(option);
    // An option that is only words is a button, with nothing more to read.
    if (most === 1 && (isPicked || !piece.thing)) return this.choose([option]);
    if (most === 1) this.picks = [option];
    else if (isPicked) this.picks = this.picks.filter((pick) => pick !== option);
    else if (this.picks.length < most) this.picks.push(option);
    this.select(piece);
  }

  private select(piece: Piece): void {
    this.selectedKey = piece.key;
    this.refusal = "";
    if (piece.option === undefined && this.choice?.most === 1) this.picks = [];
    this.hits = this.actionsOf(piece).flatMap((action) => {
      const hits = this.match.preview(action);
      return action.target === 0 ? hits : hits.filter((hit) => hit.unit === action.target);
    });
    this.redraw();
  }

  private clear(): void {
    this.selectedKey = undefined;
    this.picks = [];
    this.hits = [];
    this.refusal = "";
  }
}
