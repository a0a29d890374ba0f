import { Parser } from 'htmlparser2';
import { Element, isBlock, isLink, kind, rawText } from './tree.ts';

/** The parser's time for a tag grows with its depth, so a page that nests deeper is refused. */
const MAX_DEPTH = 5000;
/** Deeper elements are laid side by side, as browsers do, so that every later step may recurse. */
export const KEPT_DEPTH = 100;

/** Roles with which any element stands for a tag. */
const ROLES = new Map(
  Object.entries({ table: 'table', grid: 'table', treegrid: 'table', row: 'tr', cell: 'td', gridcell: 'td' }),
)
  .set('columnheader', 'th')
  .set('rowheader', 'th')
  .set('deletion', 'del');
/** A page may leave out the end tags of these, even with other tags still open inside. Each ends within its scope. */
const ENDED_BY_NEXT = new Map(
  [
    ['li', 'ul ol menu td'],
    ['dt dd', 'dl td'],
    ['td th', 'tr table'],
    ['tr', 'table'],
    ['thead tbody tfoot', 'table'],
  ].flatMap(([tags = '', scope = '']) =>
    tags.split(' ').map((tag) => [tag, { ends: kind(tags), scope: kind(scope) }] as const),
  ),
);
const isControl = kind('button select label');
const PREFORMATTED = /white-?space(?:-|: *)(?:pre|break-spaces)/;
/** The declarations that change what a text says. */
const TELLING =
  /line-through|display: *[\w-]*(?:flex|grid|block)|white-space: *pre|list-style[^;]*|vertical-align: *su\w+/g;

export interface Page {
  root: Element;
  /** Every element, in the order of the source. */
  all: Element[];
}

export function parsePage(html: string): Page {
  const root = new Element('body');
  const all: Element[] = [];
  const open: Element[] = [];
  const declared = new Map<string, string>();
  let current = root;
  const parser = new Parser({
    onopentag(name, attributes): void {
      if (open.push(current) > MAX_DEPTH) {
        throw Object.assign(new Error(`The page nests over ${MAX_DEPTH} elements deep.`), { name: 'LimitError' });
      }
      if (name === 'html' || name === 'head' || name === 'body') return;
      // XHTML and Word write MathML with a prefix.
      const tag = ROLES.get(attributes.role ?? '') ?? (name.includes(':') ? name.replace(/^m(?:ml)?:/, '') : name);
      const element = parentFor(name, current).append(new Element(tag, attributes));
      element.look = lookOf(attributes, declared);
      element.preformatted = tag === 'pre' || current.preformatted || PREFORMATTED.test(element.look);
      all.push(element);
      if (element.depth < KEPT_DEPTH || tag === 'script' || tag === 'style') current = element;
    },
    onclosetag(): void {
      if (current.tag === 'style') readStyleSheet(current.attributes.text ?? '', declared);
      // The parser leaves the entities in this one element as they are.
      if (current.tag === 'textarea') current.nodes = parsePage(rawText(current).replaceAll('<', '&lt;')).root.nodes;
      current = open.pop() ?? root;
    },
    ontext(text): void {
      const { tag, nodes, attributes } = current;
      if (tag === 'script' || tag === 'style') attributes.text = (attributes.text ?? '') + text;
      else nodes.push(typeof nodes.at(-1) === 'string' ? nodes.pop() + text : text);
    },
    oncomment(text): void {
      // React ends what stands in for a slow part with this comment.
      if (text === '/$') current.append(new Element(text));
    },
  });
  parser.end(html);
  measure(root, false);
  return { root, all };
}

function parentFor(tag: string, current: Element): Element {
  const rule = ENDED_BY_NEXT.get(tag);
  for (let outer: Element | undefined = current; rule && outer && !rule.scope(outer); outer = outer.parent) {
    if (rule.ends(outer)) return outer.parent ?? current;
  }
  return current;
}

function lookOf({ class: classes = '', style }: Element['attributes'], declared: Map<string, string>): string {
  const look = style ? `${classes} ${style.toLowerCase()}` : classes;
  if (declared.size === 0 || !classes) return look;
  return classes.split(/\s+/).reduce((all, name) => all + (declared.get(name) ?? ''), look);
}

/** Only the rules for a lone class, since they hold wherever it stands. */
function readStyleSheet(css: string, declared: Map<string, string>): void {
  for (const rule of css.split('}')) {
    const [selectors = '', declarations] = rule.split('{').slice(-2);
    const telling = new Set(declarations?.match(TELLING));
    if (telling.size === 0) continue;
    const look = ` ${[...telling].join('; ').slice(0, 200)};`;
    for (const selector of selectors.split(',')) {
      const name = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
      if (name) declared.set(name, ((declared.get(name) ?? '') + look).slice(-200));
    }
  }
}

function measure(element: Element, inLink: boolean): void {
  const link = inLink || isLink(element) || isControl(element);
  element.links = Number(isLink(element));
  for (const node of element.nodes) {
    if (typeof node === 'string') {
      const { length } = node.trim();
      element.size += length;
      element.words ||= length > 0 && /[^\s\d.:|]/.test(node);
    } else {
      measure(node, link);
      element.size += node.size;
      element.linked += node.linked;
      element.links += node.links;
      element.blocks ||= node.blocks || isBlock(node);
      element.words ||= node.words;
    }
  }
  if (link) element.linked = element.size;
}
