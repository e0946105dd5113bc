// The first screen: what to play, with which seed, and in which language.

import { button, type Child, el, update, written } from "./dom.js";
import { picture } from "./faces.js";
import type { Project, Start } from "./project.js";
import type { SavedMatch, Settings } from "./storage.js";

const HEADINGS: Record<Start["kind"], string> = { Campaign: "Campaigns", Encounter: "Encounters", Unit: "Enemies" };
const LARGEST_SEED = 2n ** 64n - 1n;

export interface MenuChoices {
  settingsChanged(): void;
  /** With no seed, any will do. */
  begin(start: Start, seed?: string): void;
  resume(saved: SavedMatch): void;
}

export function menu(project: Project, settings: Settings, saved: SavedMatch | null, notice: string, choices: MenuChoices): HTMLElement {
  const seed = seedField();
  const list = el("div", "starts");
  const begin = (start: Start): void => {
    if (seed.reportValidity()) choices.begin(start, seed.value.trim() ? String(BigInt(seed.value)) : undefined);
  };
  const drawList = (): void => {
    const resume = saved && resumeButton(project, saved, settings.language, choices);
    update(list, resume, ...startSections(project, settings.language, begin));
  };
  drawList();

  const languages = project.content.languages();
  const language = select(new Map(languages.map((tag) => [tag, languageName(tag)])), settings.language, (tag) => {
    settings.language = tag;
    choices.settingsChanged();
    drawList();
  });
  const paces = new Map(Object.entries({ normal: "Normal", fast: "Fast" }));
  const pace = select(paces, settings.isFast ? "fast" : "normal", (value) => {
    settings.isFast = value === "fast";
    choices.settingsChanged();
  });

  const fields = el("div", "fields", labelled("Seed", seed), languages.length > 1 && labelled("Language", language), labelled("Pace", pace));
  const heading = el("header", "", el("small", "", "Playtest"), written("h1", "", project.name));
  return el("main", "menu", heading, notice !== "" && written("p", "warning", notice), fields, list);
}

function seedField(): HTMLInputElement {
  const input = el("input");
  input.inputMode = "numeric";
  input.placeholder = "Random";
  input.oninput = () => {
    const isSeed = /^\s*\d*\s*$/.test(input.value) && BigInt(input.value) <= LARGEST_SEED;
    input.setCustomValidity(isSeed ? "" : `A seed is a whole number from 0 to ${LARGEST_SEED}.`);
  };
  return input;
}

function labelled(label: string, field: HTMLElement): HTMLElement {
  field.setAttribute("aria-label", label);
  return el("label", "", el("small", "", label), field);
}

function select(titles: Map<string, string>, chosen: string, onChange: (value: string) => void): HTMLElement {
  const element = el("select");
  for (const [value, title] of titles) element.append(new Option(title, value, false, value === chosen));
  element.onchange = () => onChange(element.value);
  return element;
}

function languageName(tag: string): string {
  try {
    return new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? tag;
  } catch {
    // A project may use a tag that is no standard one.
    return tag;
  }
}

function resumeButton(project: Project, saved: SavedMatch, language: string, choices: MenuChoices): HTMLElement {
  const name = written("span", "", project.nameOf(saved.start.kind, saved.start.id, language));
  return button("is-main resume", () => choices.resume(saved), "Continue: ", name);
}

function startSections(project: Project, language: string, begin: (start: Start) => void): Child[] {
  const starts = project.starts();
  if (starts.length === 0) return [el("p", "warning", "This game has no campaign, encounter or enemy to play.")];
  const startButton = (start: Start): HTMLElement => {
    const name = project.nameOf(start.kind, start.id, language);
    const words = el("span", "", written("b", "", name), written("small", "", project.textOf(start.kind, start.id, language)));
    return button("start", () => begin(start), picture(project.artOf(start), name), words);
  };
  return Object.entries(HEADINGS).map(([kind, heading]) => {
    const ofKind = starts.filter((start) => start.kind === kind);
    return ofKind.length > 0 && el("section", "", el("h2", "", heading), el("div", "grid", ...ofKind.map(startButton)));
  });
}
