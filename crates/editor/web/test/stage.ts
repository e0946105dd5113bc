// What every test stands on: the built site on a server of its own, Chromium, and the command line.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after, afterEach } from "node:test";

import { type BrowserContext, type BrowserContextOptions, chromium } from "playwright-core";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run these tests with .ci/web --test`);
  return value;
}

export const samples = resolve("../../../graphs");
export const scratch = mkdtempSync(join(tmpdir(), "cardwave-web-"));
after(() => rmSync(scratch, { recursive: true }));

/** Serves a folder as the plainest host would, below a path, and gives its address. */
export async function serve(folder: string): Promise<string> {
  const prefix = "/some/path/";
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname;
    const file = join(folder, path.slice(prefix.length) || "index.html");
    if (!path.startsWith(prefix) || !existsSync(file) || !statSync(file).isFile()) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}${prefix}`;
}

export const site = await serve(setting("SITE"));

export const launchOptions = {
  executablePath: setting("CHROMIUM"),
  args: ["--enable-unsafe-swiftshader"],
};
const browser = await chromium.launch(launchOptions);
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

export const profileOptions: BrowserContextOptions = {
  viewport: { width: 1280, height: 720 },
  permissions: ["clipboard-read", "clipboard-write"],
};

/** A browser that has never seen the site. */
export function newProfile(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  return browser.newContext({ ...profileOptions, ...options });
}

/** Throws if the command fails. */
export function cardwave(...words: string[]): string {
  return execFileSync(setting("CARDWAVE"), words, { encoding: "utf8", cwd: scratch });
}
