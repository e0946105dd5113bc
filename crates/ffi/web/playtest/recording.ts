// Handing the recording to the playtester.

import { button, el } from "./dom.js";
import type { Match } from "./match.js";

/** Some browsers read the file only once the playtester has said where to put it. */
const KEEP_URL_MS = 600_000;

export function downloadButton(match: Match): HTMLElement {
  return button("download", () => download(match), "Download Recording");
}

function download(match: Match): void {
  // As text/plain, some browsers would add ".txt" to its name.
  const file = new Blob([match.recording()], { type: "application/octet-stream" });
  const link = el("a");
  link.href = URL.createObjectURL(file);
  link.download = `${match.start.id}-seed-${match.seed}.scenario`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}
