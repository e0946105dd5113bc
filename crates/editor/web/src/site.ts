// Fetching the site's own files. Nothing is fetched from anywhere else.

import { XzReadableStream } from "xz-decompress";

import type { Editor } from "../build/editor.js";
import { bytesOf, FETCHED } from "./paths.js";

/** The size of the packed editor, which the build fills in. */
declare const PACKED_BYTES: number;

async function fetchOwn(path: string, base: string): Promise<Response> {
  const response = await fetch(new URL(path, base));
  if (!response.ok) throw new Error(`${path} could not be fetched (${String(response.status)})`);
  return response;
}

/** It is packed by xz under a plain name, so that it is small on every host and no host unpacks it first. */
export async function fetchEditor(onProgress: (share: number) => void): Promise<WebAssembly.Module> {
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      received += chunk.length;
      onProgress(received / PACKED_BYTES);
      next.enqueue(chunk);
    },
  });
  const packed = await fetchOwn("editor.bin", import.meta.url);
  if (!packed.body) throw new Error("editor.bin is empty");
  const wasm = new XzReadableStream(packed.body.pipeThrough(counter));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } }));
}

async function giveFile(editor: Editor, path: string): Promise<void> {
  editor.put(FETCHED + path, await bytesOf(await fetchOwn(path, location.href)));
}

export async function fetchFont(editor: Editor, file: string): Promise<void> {
  await giveFile(editor, `fonts/${file}`);
  editor.tell("font", `${FETCHED}fonts/${file}`);
}

export async function fetchPlayer(editor: Editor): Promise<void> {
  const listing = await (await fetchOwn("player/files.txt", location.href)).text();
  const names = ["files.txt", ...listing.trim().split("\n")];
  await Promise.all(names.map((name) => giveFile(editor, `player/${name}`)));
  editor.tell("player", `${FETCHED}player`);
}
