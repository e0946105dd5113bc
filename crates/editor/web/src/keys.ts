// Shares the keyboard between the editor and the browser.

import { Editor } from "../build/editor.js";

export function shareKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement;
  // On a Mac, Option with a letter types another letter, which is then no shortcut.
  const isOtherLetter = event.key === "Dead" || /^\P{ASCII}$/u.test(event.key);
  if (isTyping && event.altKey && isOtherLetter) {
    event.stopPropagation();
    return;
  }
  const key = isOtherLetter ? event.code : event.key;
  if (Editor.hasShortcut(key, event.ctrlKey || event.metaKey, event.altKey, event.shiftKey)) event.preventDefault();
}
