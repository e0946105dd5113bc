// The bar that says what is wanted, with the buttons for what is selected.

import type { Action, OpenChoice } from "../index.js";
import type { Controls } from "./controls.js";
import { button, type Child, el, written } from "./dom.js";
import type { Piece } from "./table.js";
import { isCard, isInCamp, isItem } from "./things.js";

export function promptBar(controls: Controls): HTMLElement {
  const { choice, selected, refusal } = controls;
  const message = written("p", refusal ? "message is-refusal" : "message", refusal || hint(controls));
  message.setAttribute("role", "status");
  const buttons = [
    ...controls.actionsOf(selected).map((action) => actionButton(action, controls)),
    ...itemButtons(controls),
    ...(choice ? choiceButtons(choice, controls) : []),
    !choice && selected !== undefined && button("", () => controls.cancel(), controls.isOffered(selected) ? "Cancel" : "Close"),
  ];
  return el("section", choice ? "prompt is-asking" : "prompt", message, el("div", "buttons", ...buttons));
}

function hint(controls: Controls): string {
  const { match, choice, selected } = controls;
  const { seconds_left } = match.state;
  if (match.waitsFor === "rival") return "The rival is thinking…";
  if (match.waitsFor !== "player") return seconds_left === null ? "" : `Waiting ${Math.ceil(seconds_left)} s…`;
  if (choice) return choiceHint(choice, controls);
  if (!selected) return match.actions.length > 1 ? "Your move. Select anything to read or use it." : "Nothing is left to play. End your turn.";
  if (controls.actionsOf(selected).some((action) => action.target !== 0)) return "Pick a target.";
  const refusal = selected.thing && isCard(selected.thing) ? selected.thing.refusal : null;
  return refusal ?? "";
}

function choiceHint(choice: OpenChoice, { match, selected }: Controls): string {
  if (selected?.price !== undefined && selected.option === undefined) return "You cannot buy that now.";
  // In camp the prompt is the heading, which may have scrolled away by the time that something is selected.
  const prompt = isInCamp(match.state) && !selected ? "" : choice.prompt;
  if (choice.most === 1 || choice.options?.length === 0) return prompt;
  return choice.fewest === choice.most ? `${prompt} (Pick ${choice.most}.)` : `${prompt} (Pick ${choice.fewest} to ${choice.most}.)`;
}

/** An action with a target has none, since the target is tapped. */
function actionButton(action: Action, controls: Controls): Child {
  if (action.target !== 0) return null;
  return button("is-main", () => controls.act(action), written("span", "", actionTitle(action, controls.selected)));
}

function actionTitle(action: Action, piece: Piece | undefined): string {
  if (action.kind === "play") return "Play";
  const abilities = piece?.thing && "abilities" in piece.thing ? piece.thing.abilities : [];
  return abilities.at(action.ability)?.title ?? "Use";
}

function itemButtons(controls: Controls): Child[] {
  const { match, selected, table } = controls;
  const item = selected?.thing;
  if (!selected || !item || !isItem(item) || match.waitsFor !== "player") return [];
  const place = table.relics.indexOf(selected);
  const discard = (): void => controls.give(() => match.discardPotion(item.entity));
  // Relics react in the order that they are held.
  const moveUp = (): void => controls.give(() => match.moveItem(item.entity, place - 1));
  return [table.potions.includes(selected) && button("", discard, "Discard"), place > 0 && !controls.choice && button("", moveUp, "Move Earlier")];
}

function choiceButtons(choice: OpenChoice, controls: Controls): Child[] {
  const { picks, table } = controls;
  const isShop = table.offers.some((offer) => offer.price !== undefined);
  const hasOnlyWords = choice.most === 1 && table.words.filter((piece) => !piece.thing).length === choice.options?.length;
  const titles = isShop ? ["Buy", "Leave"] : choice.is_response ? ["Respond", "Pass"] : ["Confirm", "Skip"];
  const confirm = button("is-main confirm", () => controls.choose(picks), titles[0]);
  confirm.disabled = picks.length < Math.max(choice.fewest ?? 1, 1);
  const skip = button("skip", () => controls.choose([]), titles[1]);
  return [!hasOnlyWords && confirm, (choice.can_skip || choice.fewest === 0) && skip];
}
