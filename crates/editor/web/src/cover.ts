// What stands in front of the editor while it loads, or when it cannot run.

function element<T extends Element>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

export const canvas = element("canvas", HTMLCanvasElement);
const cover = element("#cover", HTMLElement);
const bar = element("progress", HTMLProgressElement);

export function showProgress(share: number): void {
  bar.value = share;
}

export function showEditor(): void {
  cover.hidden = true;
  canvas.focus();
}

export function showFailure(message: string, cause = ""): void {
  element("#message", HTMLElement).textContent = message;
  element("#cause", HTMLElement).textContent = cause;
  bar.hidden = true;
  cover.hidden = false;
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
