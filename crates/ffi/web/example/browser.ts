// The same in Chromium, from a server of its own: node build/example/browser.js BUNDLE SETUP_JSON SEEDS

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { chromium } from "playwright-core";

const [bundle, setup, seeds] = process.argv.slice(2);
const SCRIPT = `
  import { load } from "./index.js";
  import { play } from "./example/play.js";
  const content = await load(await (await fetch("cards.ron")).text());
  document.body.textContent = play(content, await (await fetch("setup.json")).json(), ${String(Number(seeds))});
  document.body.id = "played";`;

const built = (path: string): Buffer => readFileSync(new URL(`../${path}`, import.meta.url));
const files = new Map<string, [string, string | Buffer]>([
  ["/", ["text/html", `<!doctype html><meta charset="utf-8"><body hidden><script type="module">${SCRIPT}</script>`]],
  ["/cards.ron", ["text/plain", readFileSync(bundle)]],
  ["/setup.json", ["application/json", setup]],
  ["/cardwave_ffi.wasm", ["application/wasm", built("cardwave_ffi.wasm")]],
]);
for (const script of ["index.js", "cardwave.mjs", "example/play.js"]) files.set(`/${script}`, ["text/javascript", built(script)]);

const server = createServer((request, response) => {
  const [type, body] = files.get(request.url ?? "") ?? ["text/plain", ""];
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const page = await browser.newPage();
  page.on("pageerror", console.error);
  await page.goto(`http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`, { waitUntil: "commit" });
  console.log(await page.textContent("#played", { timeout: 300_000 }));
} finally {
  await browser.close();
  server.close();
}
