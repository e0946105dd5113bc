// Making and updating elements. A string only ever becomes a text node, so no text is taken for markup.

export type Child = Node | string | null | false;

export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, classes = "", ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/** For a designer's words, which may run from right to left. */
export function written<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, classes: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = el(tag, classes, ...children);
  element.dir = "auto";
  return element;
}

export function button(classes: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = el("button", `button ${classes}`.trim(), ...children);
  element.type = "button";
  element.onclick = onClick;
  return element;
}

/** Gives `parent` these children, but keeps the elements that it can, with their focus, scrolling and any press under way. */
export function update(parent: Element, ...children: Child[]): void {
  patchChildren(parent, el("div", "", ...children));
}

function patchChildren(shown: Element, wanted: Element): void {
  const children = [...wanted.childNodes];
  for (const [place, child] of children.entries()) {
    const old = shown.childNodes[place] as ChildNode | undefined;
    if (!old) shown.append(child);
    else if (old instanceof HTMLElement && child instanceof HTMLElement && isSame(old, child)) patch(old, child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  }
  while (shown.childNodes.length > children.length) shown.lastChild?.remove();
}

/** An element's first class says what it is, and its key which one. */
function isSame(shown: HTMLElement, wanted: HTMLElement): boolean {
  return shown.tagName === wanted.tagName && shown.classList[0] === wanted.classList[0] && shown.dataset.key === wanted.dataset.key;
}

function patch(shown: HTMLElement, wanted: HTMLElement): void {
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  shown.onclick = wanted.onclick;
  patchChildren(shown, wanted);
}
