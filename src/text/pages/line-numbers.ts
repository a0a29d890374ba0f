// Finds a highlighter's line numbers: by their name where we know it, and otherwise by their counting up beside the lines.
import { beside, type Element, isCell, rawText, textOf, within } from './tree.ts';

const GUTTER_NAME =
  /gutter|line-?_?(?:no|num|nr)|blob-num|(?:old|new)_line|lines-num|_lines|(?:^|[\s_-])(?:ln|lnt|lnr|gl)(?:[\s-]|$)|select-none|user-select: ?none/i;
/** The classes that highlighters give to a number in the code, and a style that is only a colour. */
const LITERAL =
  /(?:^|\s)(?:m[a-z]?|il|dv|lit|pl-c1|mtk\d+)(?:\s|$)|num|constant|literal|integer|^ (?:[\w-]+: ?#\w+;? ?)+$/i;
/** How many wrappers may lie between a block and the column of numbers beside it. */
const MAX_WRAPPERS = 4;

const isNamed = ({ look, attributes }: Element): boolean =>
  (GUTTER_NAME.test(look) && !look.includes('code-line')) || attributes['aria-hidden'] === 'true';

/** The numbers in an element that holds nothing else. */
const numbersIn = (element: Element | undefined): number[] =>
  !element || element.words ? [] : (rawText(element, ' ').match(/\d+/g) ?? []).map(Number);

/** Whether they rise by one from place to place. Blanks, which are NaN, take a place too. */
const countsUp = (numbers: number[]): boolean =>
  new Set(numbers.map((number, at) => number - at).filter(Number.isFinite)).size === 1;

export const lineCountOf = (code: Element | undefined): number => rawText(code).trim().split('\n').length;

function numbersEveryLine(column: Element | undefined, lineCount: () => number): boolean {
  const numbers = numbersIn(column);
  return numbers.length > 1 && numbers.length === lineCount() && countsUp(numbers);
}

export function isNumberCell(cell: Element | undefined): boolean {
  if (!cell || cell.words) return false;
  const drawn = [cell, cell.children[0]].some((element) => element?.attributes['data-line-number'] !== undefined);
  return drawn || (GUTTER_NAME.test(cell.look) && cell.size > 0);
}

/** Whether each of several rows begins with an element that holds the next number, and goes on. */
export function beginWithCount(rows: Element[]): boolean {
  const numberOf = ({ children: [cell] }: Element): number =>
    cell && !cell.words && beside(cell, 1) ? Number(textOf(cell) || Number.NaN) : Number.NaN;
  const first = rows[0] ? numberOf(rows[0]) : Number.NaN;
  return rows.length > 1 && rows.every((row, at) => numberOf(row) === first + at);
}

/** The elements inside a block of code that number its lines. */
export function lineNumbersIn(block: Element): Element[] {
  const [column, code, third] = block.children;
  if (!column) return [];
  if (!third && numbersEveryLine(column, () => lineCountOf(code))) return [column];
  const numbers = within(block, (element) => !element.words && isNamed(element));
  // Some highlighters give the name to the whole line, so every element that has it must hold only numbers.
  const wordy = new Set(numbers.length > 0 ? within(block, ({ words }) => words).map(({ look }) => look) : []);
  const named = numbers.filter(({ look }) => !look || !wordy.has(look));
  const cells = within(block, (cell) => isCell(cell) && !cell.words && !!cell.next && !cell.previous?.words);
  if (named.length + cells.length > 0 || !block.words) return [...named, ...cells];

  const alike = new Map<string, Element[]>();
  for (const element of leadingNumbers(block, { lineStart: true }, [])) {
    const key = `${element.tag}>${element.look}`;
    if (!alike.get(key)?.push(element)) alike.set(key, [element]);
  }
  const lineCount = alike.size > 0 ? lineCountOf(block) : 0;
  return [...alike.values()].flatMap((group) => {
    const values = group.map((element) => Number.parseInt(rawText(element), 10));
    if (group.length < lineCount || values.filter(Number.isFinite).length < 2) return [];
    // An excerpt may skip lines. No word runs on from a number in the code, though a short unit may.
    const rises = values.every((value, at) => !(value <= (values[at - 1] ?? 0)));
    const runOn = group.some((number) => /^[\p{L}_]{4}/u.test(rawText(beside(number, 1))));
    return (countsUp(values) && !LITERAL.test(group[0]?.look ?? '')) || (rises && runOn) ? group : [];
  });
}

/** The elements that hold just a number, or nothing, and stand first on their line. */
function leadingNumbers(element: Element, state: { lineStart: boolean }, found: Element[]): Element[] {
  for (const node of element.nodes) {
    if (typeof node === 'string') {
      if (node !== '') state.lineStart = node.endsWith('\n');
      continue;
    }
    if (/^(?:br|div|li|tr|p)$/.test(node.tag) || /line/i.test(node.look)) state.lineStart = true;
    if (state.lineStart && !node.words && /^(?:\d[\d.:|]*)?$/.test(rawText(node).trim())) found.push(node);
    leadingNumbers(node, state, found);
  }
  return found;
}

/** The columns of numbers that stand beside a block of so many lines, in a table's cell or any other element. */
export function guttersBeside(block: Element, lineCount: number): Element[] {
  const gutters: Element[] = [];
  let inner: Element | undefined = block;
  for (let level = 0; inner && level < MAX_WRAPPERS; level++, inner = inner.parent) {
    const { previous, next } = inner;
    if (previous?.previous && next?.next) break;
    // A block of numbers after the code may be what it prints.
    if (previous && !next && numbersEveryLine(previous, () => lineCount)) gutters.push(previous);
    for (const side of [previous, next]) if (side && isNamed(side) && countsUp(numbersIn(side))) gutters.push(side);
  }
  return gutters;
}
