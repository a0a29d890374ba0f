// Turns each block of code into a `pre` that holds only its code, with its language in `lang`.
import { markChange, signOf, withSigns } from './changes.ts';
import { beginWithCount, guttersBeside, isNumberCell, lineCountOf, lineNumbersIn } from './line-numbers.ts';
import type { Page } from './parse.ts';
import { type Element, holds, isCell, kind, type Node, rawText, type Test, textOf, within } from './tree.ts';

/** Highlighters that use no `pre`, or one for each line: SyntaxHighlighter, CodeMirror, Monaco. */
const BLOCK_CLASS = /(?:^|\s)(?:syntaxhighlighter|CodeMirror-code|cm-content|view-lines)(?:\s|$)/;
const POPUP_CLASS = /(?:^|\s)(?:ttc|twoslash-popup-container)(?:\s|$)/;
const BAR_CLASS = /header|toolbar|caption|file-?name/i;
const LINE_CLASS = /(?:^|\s)(?:\w+[-_]|code|token)?line(?:\s|$)/;
const CODE_NAME =
  /(?:^|\s)(?:code(?:-?block)?|highlight|source(?:-?code)?|syntax|fragment|diff)(?:\s|$)|monospace|font-mono/i;
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush: ?)([\w+#-]+)/;

const [isCode, isPre, isRow, isBreak] = [kind('code tt samp kbd'), kind('pre'), kind('tr'), kind('br')];
/** A `code` that holds one of these is only a wrapper, or lacks its end tag. */
const isText = kind('pre table ul ol dl h1 h2 h3 h4');
const isLineTag = kind('div p li tr pre');
const isControl: Test = (element) =>
  element.tag === 'button' || element.attributes.role === 'tooltip' || POPUP_CLASS.test(element.look);

export function flattenCode({ root }: Page): void {
  const visit = (element: Element): void => {
    if (isCodeBlock(element)) flatten(element);
    else for (const child of element.children) visit(child);
  };
  visit(root);
}

function isCodeBlock(element: Element): boolean {
  const { tag, look, children, preformatted, blocks, links } = element;
  if (tag === 'pre' || (tag === 'div' && BLOCK_CLASS.test(look))) return true;
  // GeSHi puts each line in an item.
  if (tag === 'ol') return children[0]?.children[0]?.look === 'de1';
  if (tag === 'table') return isListing(element, within(element, isRow));
  if ((tag === 'div' || tag === 'code') && children.length > 0 && isListing(element, children)) return true;
  const code = isCode(element) ? !holds(element, isText) : !blocks && !links && (preformatted || CODE_NAME.test(look));
  if (!code || isCell(element) || tag === 'li') return false;
  const keepsLines = preformatted || blocks || LANGUAGE_CLASS.test(look);
  return blocks || holds(element, isBreak) || (keepsLines && rawText(element).trim().includes('\n'));
}

/** Whether rows with no `pre` around them are lines of code, by their numbers, their signs or their names. */
function isListing(element: Element, rows: Element[]): boolean {
  const table = element.tag === 'table';
  const isLine: Test = (row) => (isLineTag(row) || isCode(element)) && (LINE_CLASS.test(row.look) || isControl(row));
  const lines = !table && rows.every(isLine);
  if (rows.length === 0 || !(table || lines || CODE_NAME.test(element.look))) return false;
  const named = CODE_NAME.test(`${element.look} ${element.attributes.id}`);
  const numbered: Test = (row) => isNumberCell(row.children[0]);
  const counted = table && rows.every(({ children }) => !children[0]?.words);
  const headed = rows.some(({ children }) => children.at(-1)?.tag === 'th');
  const changed = rows.some((row) => signOf(row) ?? row.children.some(signOf));
  if (changed && (lines || counted || rows.some(numbered) || (named && !headed && !holds(element, isPre)))) return true;
  if (headed || !(table || lines)) return false;
  if (rows.every(numbered) || (lines && (named || guttersBeside(element, rows.length).length > 0))) return true;
  // Numbers with no name may as well be those of steps or ranks, unless what they number is plainly code.
  return beginWithCount(rows) && (lines || named || rows.every(isOneLineOfCode));
}

function isOneLineOfCode(row: Element): boolean {
  const [pre] = within(row, isPre);
  return !!pre && row.children.length === 2 && lineCountOf(pre) === 1 && pre.size === row.children[1]?.size;
}

function flatten(block: Element): void {
  const language = languageOf(block);
  for (const control of within(block, isControl)) control.remove();
  block.caption = `${block.caption} ${takeCaption(block)}`.trim();
  const numbers = lineNumbersIn(block);
  for (const number of numbers) number.remove();
  const text = withSigns(markChange(codeIn(block), block).replace(/^\r?\n/, ''), language).replaceAll('\u00a0', ' ');
  // A space that begins every line only parted it from its number.
  const spaced = numbers.length > 0 && /^ \S/.test(text) && !/\n[^ \r\n]/.test(text);
  block.replace(spaced ? text.replace(/^ /gm, '') : text, 'pre');
  block.attributes.lang = language;
  for (const gutter of guttersBeside(block, lineCountOf(block))) gutter.remove();
  for (let outer = block.parent; outer; outer = outer.parent) outer.blocks = true;
}

/** Some blocks hold a bar with the name of the file or the language above their code. */
function takeCaption(block: Element): string {
  const isSource: Test = (element) => isCode(element) || element.look.includes('cm-content');
  const hasSource: Test = (element) => isSource(element) || holds(element, isSource);
  const isBar: Test = (bar) => {
    const { tag, look, next, previous, words } = bar;
    if (tag !== 'div' || !next || previous || !words || LINE_CLASS.test(look)) return false;
    return BAR_CLASS.test(look) || (!hasSource(bar) && hasSource(next) && !next.next?.size);
  };
  const [bar] = within(block, isBar);
  const caption = textOf(bar, ' ');
  // It stays a line, so that the white space beside it is not taken for code.
  bar?.replace('', 'div');
  return caption;
}

function languageOf(block: Element): string {
  const named = (element: Element | undefined): string | undefined =>
    element &&
    (LANGUAGE_CLASS.exec(element.look)?.[1] ?? element.attributes['data-language'] ?? element.attributes['data-lang']);
  const language = [block.children.find(isCode), block, block.parent, block.parent?.parent].map(named).find(Boolean);
  return language && /^[\w+#-]{1,30}$/.test(language) ? language : '';
}

/** The text as a browser lays it out, where an element for each line takes the place of line ends. */
function codeIn(element: Element): string {
  const isLineNode = (node: Node | undefined): boolean => typeof node === 'object' && isLineTag(node);
  const inTable = /^(?:table|tbody|tr)$/.test(element.tag);
  const broken = !element.preformatted && element.children.some(isBreak);
  let [code, lastCell] = ['', ''];
  element.nodes.forEach((node, at, nodes) => {
    if (typeof node === 'string') {
      const edge = isCell(element) && node.includes('\n') && (at === 0 || at === nodes.length - 1);
      if ((inTable || edge || isLineNode(nodes[at - 1]) || isLineNode(nodes[at + 1])) && /^[ \t\r\n]*$/.test(node))
        return;
      // Where `br` parts the lines, the line ends of the source only lay out the source.
      code += broken ? node.replace(/\r?\n[ \t]*/g, '') : node;
      return;
    }
    const text = isBreak(node) ? '\n' : markChange(codeIn(node), node);
    // A diff in two columns has each unchanged line in both.
    if (isCell(node) && text === lastCell) return;
    if (isCell(node)) lastCell = text;
    code += endsLine(node, nodes[at + 1]) && !text.endsWith('\n') ? `${text}\n` : text;
  });
  return code;
}

function endsLine(element: Element, next: Node | undefined): boolean {
  if (isLineTag(element)) return true;
  if (isCell(element)) return element.words && element.size > 1;
  if (typeof next !== 'object' || isBreak(next)) return false;
  // Two `code` elements in one block are two versions of an example.
  const version = element.tag === 'code' && element.parent?.tag === 'pre' && next.tag === 'code';
  return version || LINE_CLASS.test(element.look) || /display: *block|(?:^|\s)block(?:\s|$)/.test(element.look);
}
