// node build/example/node.js BUNDLE SETUP_JSON SEEDS

import { readFileSync } from "node:fs";

import { load, type Setup } from "../index.js";
import { play } from "./play.js";

const [bundle, setup, seeds] = process.argv.slice(2);
console.log(play(await load(readFileSync(bundle, "utf8")), JSON.parse(setup) as Setup, Number(seeds)));
