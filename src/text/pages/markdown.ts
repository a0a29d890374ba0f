// Writes the tree as Markdown. The reader is a model, which may copy `max\_tokens` or `C:\\Users` as it stands, so only
// what would pass for a heading or a fence is escaped.
import { isStruck } from './changes.ts';
import { writeItem, writeList, writeQuotation } from './lists.ts';
import { finish, LINE, paragraph, tidy, verbatim, wrap } from './spacing.ts';
import { writeTable } from './tables.ts';
import { type Element, holds, isBlock, kind, type Node, rawText } from './tree.ts';

/** A style lays out the children of these side by side or one under another, with no space in the source. */
const SPREADS =
  /(?:^|[\s:])(?:d-(?:\w\w-)?|is-|inline-)?(?:flex|grid)(?:[\s;!]|$)|(?:^|\s)(?:[hv]stack|space-x-)|(?:tags|badges|chips|labels)(?:\s|$)/;
/** These stand apart from the text beside them. */
const STANDS_APART =
  /(?:^|[\s:_-])(?:block|badge|tag|chip|pill|label|lozenge|btn)(?:[\s;_-]|$)|(?:Badge|Tag|Chip|Pill|Label)(?![a-z])|(?:^|\s)m[lrsex]-[1-9]|margin-(?:left|right): *[1-9]/;
/** Without a `pre`, a line is indented with spaces that do not break. */
const INDENT = /^[ \r\n]*(\u00a0[ \u00a0]+)(?=\S)/;
const isCode = kind('code pre');

type Writer = (content: string, element: Element) => string;

const inLine =
  (mark: string): Writer =>
  (content, { blocks }) =>
    blocks ? content : wrap(content, mark);
const heading: Writer = (content, { tag }) => {
  const text = content.includes('```') ? tidy(content) : content.replace(/\s+/g, ' ').trim();
  return text && paragraph(`${'#'.repeat(Number(tag[1]))} ${text}`);
};

const WRITERS = new Map(
  Object.entries<Writer>({
    'h1 h2 h3 h4 h5 h6': heading,
    'b strong': inLine('**'),
    'i em': inLine('*'),
    q: inLine('"'),
    br: () => '\n',
    'line-end': () => LINE,
    hr: () => paragraph('---'),
    rt: (content, { previous }) => (previous?.tag === 'rp' ? content : wrap(content, '(', ')')),
    'button label option': (content) => ` ${content} `,
    'ul ol menu': writeList,
    li: writeItem,
    blockquote: writeQuotation,
    a: link,
    img: (_, { attributes: { alt = '', src } }) => (src ? `![${alt}](${src})` : alt),
    code: (content, element) => {
      // Between backticks, a link would read as part of the code.
      if (element.links > 0 || element.blocks || holds(element, isCode)) return content;
      const ticks = fenceFor(content, 1);
      return ticks.length > 1 ? wrap(content, `${ticks} `, ` ${ticks}`) : wrap(content, ticks);
    },
  }).flatMap(([tags, writer]) => tags.split(' ').map((tag) => [tag, writer] as const)),
);

/** Expects each `pre` to hold plain text, with its language in `lang`. */
export const toMarkdown = (root: Element): string => finish(write(root, false));

function write(node: Node, inStruck: boolean): string {
  if (typeof node === 'string') {
    const indented = node.includes('\u00a0')
      ? node.replace(INDENT, (_, run) => verbatim(' '.repeat(run.length)))
      : node;
    const text = indented.replace(/\s{2,}|[^\S ]/g, ' ').replace(/^(?= ?(?:#{1,6} |```|~~~))/, '\\');
    return inStruck ? wrap(text, '~~') : text;
  }
  const struck = inStruck || isStruck(node);
  const caption = node.caption && paragraph(node.caption);
  if (node.tag === 'pre') return caption + codeBlock(node, struck);
  // A stroke cannot span blocks, so it is handed down to what lies within a line.
  const whole = struck && !node.blocks && !isBlock(node);
  const writeInner = (inner: Node): string => write(inner, struck && !whole);
  const content = (node.tag === 'table' && writeTable(node, writeInner)) || contentOf(node, writeInner);
  const joined = struck && !whole ? content.replace(/~~( *)~~/g, '$1') : content;
  const written = WRITERS.get(node.tag)?.(joined, node) ?? (isBlock(node) ? paragraph(joined) : joined);
  const marked = caption + (whole ? wrap(written, '~~') : written);
  return standsApart(node) ? ` ${marked} ` : marked;
}

function contentOf(element: Element, writeInner: (node: Node) => string): string {
  const gap = element.nodes.length > 1 && SPREADS.test(element.look) && !isCode(element) ? ' ' : '';
  let content = '';
  for (const node of element.nodes) {
    const lines = element.preformatted && typeof node === 'string' && node.trim() !== '';
    content += (lines ? verbatim(node) : writeInner(node)) + gap;
  }
  return content;
}

/** A lone letter in a block is a part of a word that a style moves. */
const standsApart = ({ look, size, words }: Element): boolean =>
  look !== '' &&
  STANDS_APART.test(look) &&
  !/(?:hljs-|token )tag/.test(look) &&
  !(size === 1 && words && look.includes('block'));

/** More backticks than stand in a row in the code. */
const fenceFor = (code: string, least: number): string =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

function codeBlock(pre: Element, struck: boolean): string {
  const text = rawText(pre).replace(/\r?\n$/, '');
  const code = struck ? text.replace(/.+/g, (line) => wrap(line, '~~')) : text;
  const fence = fenceFor(code, 3);
  return code.trim() && paragraph(verbatim(`${fence}${pre.attributes.lang ?? ''}\n${code}\n${fence}`));
}

const isUnlinkable = kind('pre table');

function link(content: string, element: Element): string {
  const { href } = element.attributes;
  if (!href || content.trim() === '') return content;
  if (!element.blocks) return wrap(content, '[', `](${href})`);
  // A Markdown link cannot span blocks, as a linked card does.
  if (holds(element, isUnlinkable)) return `${content}${LINE}<${href}>${LINE}`;
  const text = tidy(content);
  const level = /^#+ (?=.*$)/.exec(text)?.[0] ?? '';
  return paragraph(`${level}[${text.replace(/^#+ /gm, '').replace(/\s+/g, ' ')}](${href})`);
}
