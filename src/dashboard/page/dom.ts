import { inOrder } from './text.ts';

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;

/** Strings become text nodes, which is what keeps an upstream's markup from being markup. */
function filled<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of children) {
    for (const node of typeof child === 'string' ? inOrder(child) : [child]) if (node) made.append(node);
  }
  return made;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export const byId = <Found extends HTMLElement>(id: string): Found => document.getElementById(id) as Found;

/** Leaves content that has not changed alone, so that selected text stays selected and nothing is announced twice. */
export function update(parent: Element, ...children: Child[]): void {
  const fresh = filled(parent.cloneNode() as Element, {}, children);
  if (!fresh.isEqualNode(parent)) parent.replaceChildren(...fresh.childNodes);
}

export const notice = (text: string): HTMLElement => html('p', { class: 'notice', role: 'status' }, text);

export const fact = (name: string, value: Child): HTMLElement =>
  html('div', {}, html('dt', {}, name), html('dd', {}, value));

const COPIED_MS = 2000;

export function copyButton(what: string, textOf: () => Promise<string>): HTMLElement {
  const button = html('button', { type: 'button', 'aria-label': `Copy ${what}` }, 'Copy');
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(await textOf());
      button.textContent = 'Copied';
    } catch {
      // A page has no clipboard unless it came over https or from this machine.
      button.textContent = 'Cannot copy here: select it';
    }
    setTimeout(() => update(button, 'Copy'), COPIED_MS);
  });
  return button;
}

/** Lines to paste somewhere. A `secret` in them is copied with the rest, but cannot be read off the screen. */
export function codeBlock(what: string, code: string, secret?: string): HTMLElement {
  const parts = secret
    ? code
        .split(secret)
        .flatMap((part) => [html('span', { class: 'secret' }, secret), part])
        .slice(1)
    : [code];
  return html(
    'div',
    { class: 'code' },
    html('pre', {}, html('code', {}, ...parts)),
    copyButton(what, async () => code),
  );
}

/** The first cell of each row names it. */
export function table(headings: string[], rows: [name: Child, ...cells: string[]][]): HTMLTableElement {
  const head = html('tr', {}, ...headings.map((heading) => html('th', { scope: 'col' }, heading)));
  const body = rows.map(([name, ...cells]) =>
    html('tr', {}, html('th', { scope: 'row' }, name), ...cells.map((cell) => html('td', {}, cell))),
  );
  return html('table', {}, html('thead', {}, head), html('tbody', {}, ...body));
}
