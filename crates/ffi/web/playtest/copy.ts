// Copies the built player into one flat folder: npm run playtest -- OUT

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BUILD = new URL("../", import.meta.url);
const SOURCES = new URL("../playtest/", BUILD);
const NOT_FOR_THE_PAGE = ["copy.ts", "playtest.test.ts"];

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

/** The wrapper comes to lie beside the player's modules, and as `.js`, since some hosts give `.mjs` a type that browsers refuse. */
function flattened(path: string): string {
  const code = readFileSync(new URL(path, BUILD), "utf8");
  return code.replaceAll('from "../index.js"', 'from "./index.js"').replaceAll('from "./cardwave.mjs"', 'from "./cardwave.js"');
}

const out = process.argv.at(2) ?? fail("Name a folder: npm run playtest -- OUT");
const wasm = new URL("cardwave_ffi.wasm", BUILD);
if (!existsSync(wasm)) fail("build/cardwave_ffi.wasm is missing. Build it with: npm run wasm");

const files = new Map<string, string | Buffer>();
for (const name of readdirSync(SOURCES)) {
  if (name.endsWith(".html") || name.endsWith(".css")) {
    files.set(name, readFileSync(new URL(name, SOURCES)));
  } else if (name.endsWith(".ts") && !NOT_FOR_THE_PAGE.includes(name)) {
    const module = name.replace(/\.ts$/, ".js");
    files.set(module, flattened(`playtest/${module}`));
  }
}
files.set("index.js", flattened("index.js"));
files.set("cardwave.js", flattened("cardwave.mjs"));
files.set("cardwave_ffi.wasm", readFileSync(wasm));

mkdirSync(out, { recursive: true });
for (const [name, contents] of files) writeFileSync(join(out, name), contents);
writeFileSync(join(out, "files.txt"), [...files.keys()].sort().join("\n") + "\n");
