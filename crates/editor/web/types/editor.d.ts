// What the page uses of `build/editor.js`, so that it can be checked without building the wasm. A real build's own types come first.

export type NewsKind = "picked" | "dropped" | "folder" | "player" | "font" | "link" | "storage" | "notice" | "failure";

export class Editor {
  constructor(address: string, hasFolders: boolean, isAfterBadStart: boolean);
  static hasShortcut(key: string, command: boolean, alt: boolean, shift: boolean): boolean;
  put(path: string, bytes?: Uint8Array): void;
  tell(kind: NewsKind, text: string): void;
  start(canvas: HTMLCanvasElement, link?: string): Promise<unknown>;
  widgets(): [string, string, number, number, number, number][];
}

export function serve(message: Uint8Array, say: (answer: Uint8Array) => void): void;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
