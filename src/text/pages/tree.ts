// A page as a tree that is cheap to build. A DOM library takes ten times as long, and a hook has a model waiting.

export type Node = Element | string;
export type Test = (element: Element) => boolean;

export class Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  /** Its classes and its style, with what the page's own style sheets say of its classes. */
  look = '';
  /** Markdown that is written above it, such as the name of its tab. */
  caption = '';
  nodes: Node[] = [];
  children: Element[] = [];
  parent: Element | undefined;
  previous: Element | undefined;
  next: Element | undefined;
  /** Its place among its parent's nodes. */
  place = 0;
  depth = 0;
  /** Whether its white space is shown as it is written. */
  preformatted = false;
  /** The length of its text, of the part that is in links and controls, and how many links it has. */
  size = 0;
  linked = 0;
  links = 0;
  /** Whether it holds a block, and whether it holds more than numbers. */
  blocks = false;
  words = false;

  constructor(tag: string, attributes: Element['attributes'] = {}) {
    this.tag = tag;
    this.attributes = attributes;
  }

  append(child: Element): Element {
    child.parent = this;
    child.depth = this.depth + 1;
    child.place = this.nodes.push(child) - 1;
    child.previous = this.children.at(-1);
    if (child.previous) child.previous.next = child;
    this.children.push(child);
    return child;
  }

  /** Becomes a bare element with this text. It keeps its place, so that no list of siblings is ever searched. */
  replace(text: string, tag = 'span'): void {
    Object.assign(this, { tag, attributes: {}, look: '', nodes: [text], children: [], blocks: false });
    Object.assign(this, { size: text.length, linked: 0, links: 0, words: text !== '' });
  }

  remove(): void {
    this.replace('');
  }
}

/** Tests for any of these tags or roles, which spaces separate. */
export function kind(names: string): Test {
  const known = new Set(names.split(' '));
  return ({ tag, attributes: { role } }) => known.has(tag) || (role !== undefined && known.has(role));
}

export const isHeading = kind('h1 h2 h3 h4 h5 h6');
export const isCell = kind('td th');
export const isLink: Test = ({ tag, attributes }) => tag === 'a' && attributes.href !== undefined;
export const isBlock = kind(
  'address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table td th tr ul',
);

/** The elements inside one that pass a test. */
export function within(parent: Element, passes: Test, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (passes(child)) found.push(child);
    within(child, passes, found);
  }
  return found;
}

export const holds = (parent: Element, passes: Test): boolean =>
  parent.children.some((child) => passes(child) || holds(child, passes));

/** The nearest element around one that passes a test. */
export function around({ parent }: Element, passes: Test): Element | undefined {
  while (parent && !passes(parent)) parent = parent.parent;
  return parent;
}

/** The text as it is written, with `gap` wherever an element begins or ends. */
export function rawText(node: Node | undefined, gap = ''): string {
  if (typeof node !== 'object') return node ?? '';
  let text = gap;
  for (const each of node.nodes) text += rawText(each, gap);
  return text + gap;
}

export const textOf = (node: Node | undefined, gap = ''): string => rawText(node, gap).replace(/\s+/g, ' ').trim();

/** The node just before an element, or just after it. */
export const beside = ({ parent, place }: Element, step: -1 | 1): Node | undefined => parent?.nodes[place + step];
