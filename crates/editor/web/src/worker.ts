// Answers one of the lab's inquiries.

import { initSync, serve } from "../build/editor.js";
import type { Job } from "./workers.js";

onmessage = ({ data: { module, message } }: MessageEvent<Job>) => {
  initSync({ module });
  serve(message, (answer) => postMessage(answer));
};
