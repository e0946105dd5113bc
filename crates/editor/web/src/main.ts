// Loads the editor and starts it.

import init, { Editor } from "../build/editor.js";
import { canvas, causeOf, showEditor, showFailure, showProgress } from "./cover.js";
import { connect, linkInAddress } from "./shell.js";
import { fetchEditor } from "./site.js";
import { beginStart } from "./starts.js";
import { announceTab } from "./tabs.js";

const NO_WEBGL =
  "The editor draws with WebGL, which this browser has not got or has switched off. " +
  "Turn on graphics acceleration in its settings, or use another browser or the desktop editor.";

/** The editor is given this very context. It smooths its own edges, so multisampling would only slow it. */
function prepareWebGl(): boolean {
  const options = { antialias: false, depth: false, alpha: false };
  return (canvas.getContext("webgl2", options) ?? canvas.getContext("webgl", options)) !== null;
}

async function start(): Promise<void> {
  announceTab();
  const module = await fetchEditor(showProgress);
  await init({ module_or_path: module });
  const editor = new Editor(location.origin + location.pathname, "showDirectoryPicker" in window, await beginStart());
  await connect(editor, module);
  await editor.start(canvas, linkInAddress());
  canvas.addEventListener("webglcontextlost", () => {
    showFailure("The browser has taken the editor's graphics away. Reload the page to go on with your edits.");
  });
  if (new URLSearchParams(location.search).has("widgets")) Object.assign(globalThis, { widgets: () => editor.widgets() });
  showEditor();
}

if (prepareWebGl()) {
  start().catch((error: unknown) => showFailure("The editor could not be loaded. Reload the page to try again.", causeOf(error)));
} else {
  showFailure(NO_WEBGL);
}
