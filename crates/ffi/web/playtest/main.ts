// Loads the game, and goes between the menu and a match.

import { CardwaveError } from "../index.js";
import { button, type Child, el, written } from "./dom.js";
import { Match } from "./match.js";
import { menu } from "./menu.js";
import { Project, type Start } from "./project.js";
import { downloadButton } from "./recording.js";
import { Screen } from "./screen.js";
import { type SavedMatch, type Settings, Store } from "./storage.js";

/** Short enough to read out or to type. */
const RANDOM_SEEDS = 1_000_000;

class Player {
  private readonly store: Store;
  private readonly settings: Settings;
  /** Kept here too, so that Continue works in a browser that stores nothing. */
  private saved: SavedMatch | null;

  constructor(private readonly project: Project) {
    this.store = new Store(project.name);
    this.saved = this.store.read("match");
    const stored = this.store.read("settings");
    this.settings = { language: firstKnown(project, stored?.language), isFast: stored?.isFast ?? false };
  }

  open(): void {
    document.title = `${this.project.name} playtest`;
    if (this.saved) this.resume(this.saved);
    else this.showMenu();
  }

  private showMenu(notice = ""): void {
    const element = menu(this.project, this.settings, this.saved, notice, {
      settingsChanged: () => this.store.write("settings", this.settings),
      begin: (start, seed) => this.begin(start, seed),
      resume: (saved) => this.resume(saved),
    });
    show(element);
  }

  private begin(start: Start, seed = String(Math.floor(Math.random() * RANDOM_SEEDS))): void {
    try {
      this.play(Match.begin(this.project, this.settings, start, seed));
    } catch (error) {
      if (error instanceof CardwaveError) this.showMenu(`That cannot be started: ${error.message}`);
      else this.showCrash(error);
    }
  }

  private resume(saved: SavedMatch): void {
    try {
      this.play(Match.resume(this.project, this.settings, saved));
    } catch (error) {
      this.keep(null);
      this.showMenu(`Your last battle cannot go on, perhaps because the game has been updated: ${messageOf(error)}`);
    }
  }

  private play(match: Match): void {
    const screen = new Screen(match, {
      toMenu: () => {
        match.close();
        this.showMenu();
      },
      playAgain: (seed) => {
        match.close();
        this.begin(match.start, seed);
      },
    });
    show(screen.element);
    match.play({
      changed: (events) => screen.follow(events),
      saved: (saved) => this.keep(saved),
      crashed: (error) => this.showCrash(error, match),
    });
  }

  private keep(saved: SavedMatch | null): void {
    this.saved = saved;
    this.store.write("match", saved);
  }

  private showCrash(error: unknown, match?: Match): void {
    // To go on from the save would only meet the same error.
    this.keep(null);
    showFailure("Cardwave has met a bug of its own", error, match ? downloadButton(match) : null);
  }
}

/** The stored language if the game still has it, or else the browser's, or else the game's own. */
function firstKnown(project: Project, stored = ""): string {
  const known = project.content.languages();
  const wanted = [stored, ...navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]])];
  return wanted.find((tag) => known.includes(tag)) ?? known[0];
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function show(screen: HTMLElement): void {
  document.getElementById("app")?.replaceChildren(screen);
  scrollTo(0, 0);
}

function showFailure(headline: string, error: unknown, offer: Child = null): void {
  console.error(error);
  const reload = button("is-main", () => location.reload(), "Reload");
  const notice = el("main", "notice", el("h1", "", headline), written("p", "", messageOf(error)), el("div", "buttons", offer, reload));
  notice.setAttribute("role", "alert");
  show(notice);
}

try {
  new Player(await Project.fetch()).open();
} catch (error) {
  showFailure("The game cannot be loaded", error);
}
