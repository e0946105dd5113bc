// Figures that float up from units. They only decorate, so nothing waits for them.

import type { Event } from "../index.js";
import { el } from "./dom.js";

const MOST_AT_ONCE = 12;

/** Call it before the screen is drawn anew, while a unit that has just died is still there. */
export function showEffects(events: Event[]): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const event of events) {
    if (event.type === "acted") figureOf(event.unit)?.animate({ scale: [1, 1.15, 1] }, 350);
    if (event.type === "healed" && event.amount > 0) float(event.target, `+${event.amount}`, "is-healing");
    if (event.type === "block_gained") float(event.target, `+${event.amount}`, "is-block");
    if (event.type !== "damaged") continue;
    if (event.lost > 0) float(event.target, `−${event.lost}`, "is-damage");
    else if (event.blocked > 0) float(event.target, "Blocked", "is-block");
  }
}

function figureOf(unit: number): Element | null {
  return document.querySelector(`.unit[data-key="${unit}"] > .picture`);
}

function float(unit: number, text: string, look: string): void {
  const box = figureOf(unit)?.getBoundingClientRect();
  const layer = document.querySelector(".effects") ?? document.body.appendChild(el("div", "effects"));
  if (!box || layer.childElementCount >= MOST_AT_ONCE) return;
  const label = el("span", `float ${look}`, text);
  label.style.left = `${box.x + box.width / 2}px`;
  label.style.top = `${box.y + box.height / 3}px`;
  label.onanimationend = () => label.remove();
  layer.append(label);
}
