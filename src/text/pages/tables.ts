import { isStruck, signOf } from './changes.ts';
import { NOTHING, paragraph, tidy, wrap } from './spacing.ts';
import { around, type Element, holds, isCell, kind, type Node, type Test, within } from './tree.ts';

/** Spans may cover this many cells for each real one, and this many besides. Past that, they are ignored. */
const MAX_COVERED = { each: 8, besides: 200 };
/** A longer value is not repeated in the cells that it spans. */
const REPEATED_CHARS = 30;

const isLayout = kind('table pre h1 h2');
const isRow = kind('tr');
const isBold = kind('b strong');

/** Undefined for a table that lays out the page, whose cells read better one after another. */
export function writeTable(table: Element, write: (node: Node) => string): string | undefined {
  const others: Node[] = [];
  const rows = partsOf(table, isRow, others).map((row) =>
    holds(row, isCell) ? partsOf(row, isCell, others) : row.children.length > 1 ? row.children : [row],
  );
  const top = rows.find((cells) => cells.length > 1);
  if (!top) return undefined;
  const headed = top.every((cell) => isHeader(cell) || cell.size === 0) && top.some(({ size }) => size > 0);
  const labelled = headed || top.every(isShortLabel) || top[0]?.tag === 'th';
  if (!labelled && holds(table, isLayout)) return undefined;

  const texts = rows.map((cells) => cells.map((cell) => textOfCell(cell, write)));
  const grid = gridOf(rows, texts) ?? texts;
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const line = (cells: string[]): string => `| ${Array.from(cells, (cell) => cell || NOTHING).join(' | ')} |`;
  const header = ((headed || rows[0]?.every(isHeader)) && grid.shift()) || [];
  header.length = width;
  return paragraph(others.map(write).join('')) + [header, Array(width).fill('---'), ...grid].map(line).join('\n');
}

const isHeader: Test = (cell) =>
  cell.tag === 'th' ||
  cell.parent?.parent?.tag === 'thead' ||
  (cell.size > 0 && within(cell, isBold)[0]?.size === cell.size);

/** Old tables head their columns with plain cells. */
const isShortLabel: Test = ({ words, size, links, blocks }) => words && size <= REPEATED_CHARS && !links && !blocks;

/** The rows of a table or the cells of a row, through any wrappers. All else, such as a caption, goes to `others`. */
function partsOf(parent: Element, isPart: Test, others: Node[]): Element[] {
  return parent.nodes.flatMap((node) => {
    if (typeof node !== 'string' && isPart(node)) return node;
    if (typeof node !== 'string' && node.tag !== 'table' && holds(node, isPart)) return partsOf(node, isPart, others);
    others.push(node);
    return [];
  });
}

function textOfCell(cell: Element, write: (node: Node) => string): string {
  const text = tidy(write(cell)).replace(/\n+/g, '<br>').replaceAll('|', '\\|');
  const row = cell.parent ?? cell;
  // A cell's `add` or `remove` is as often that of a button.
  const own = /diff|line|(?:ed|ion)\b/.test(cell.look) ? signOf(cell) : undefined;
  const sign = own ?? (cell.previous ? undefined : signOf(row));
  const signed = sign && text && !text.startsWith(sign) ? `${sign} ${text}` : text;
  return isStruck(row) && !signed.startsWith('~~') ? wrap(signed, '~~') : signed;
}

/** A cell that a span covers says so, since an empty one would read as "none". */
function gridOf(rows: Element[][], texts: string[][]): string[][] | undefined {
  const grid = rows.map((): string[] => []);
  let room = rows.flat().length * (1 + MAX_COVERED.each) + MAX_COVERED.besides;
  let width = 0;
  const groups = rows.map(([cell]) => cell && around(cell, isRow)?.parent);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const [place, { attributes }] of cells.entries()) {
      const count = (name: string): number => Number.parseInt(attributes[name] ?? attributes[`aria-${name}`] ?? '', 10);
      const text = texts[top]?.[place] ?? '';
      left = Math.max(left, count('colindex') - 1 || 0);
      while (grid[top]?.[left] !== undefined) left++;
      width = Math.max(width, left + 1);
      const right = left + Math.max(count('colspan') || 1, 1);
      // A span ends with its group of rows, which is how far one of 0 reaches.
      const bottom = count('rowspan') === 0 ? rows.length : top + Math.max(count('rowspan') || 1, 1);
      for (let at = top; at < bottom && rows[at] && groups[at] === groups[top]; at++) {
        const row = grid[at] ?? [];
        room -= Math.max(right - row.length, right - left);
        if (room < 0) return undefined;
        const covered = text.length <= REPEATED_CHARS ? text : `(same as ${at > top ? 'above' : 'left'})`;
        for (let column = left; column < right; column++) row[column] = at === top && column === left ? text : covered;
      }
    }
  }
  return grid.map((row) => row.slice(0, width));
}
