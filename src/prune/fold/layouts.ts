// Shares a table's few columns out among the keys of its items, so that they save most.
import { MAX_COLUMNS } from './format.ts';

/** Some columns, and the tokens that they save. It is a tree, so that joining two copies nothing. */
export interface Layout<Column> {
  gain: number;
  column?: Column;
  parts?: [Layout<Column>, Layout<Column>];
}

/** The best layout for each number of columns, where there is one. */
export type Layouts<Column> = (Layout<Column> | undefined)[];

/** Takes one layout of each, and keeps the best pair for each number of columns. */
export function joined<Column>(firsts: Layouts<Column>, seconds: Layouts<Column>): Layouts<Column> {
  const best: Layouts<Column> = [];
  for (let a = 0; a < firsts.length; a++) {
    const first = firsts[a];
    for (let b = 0; first && b < seconds.length && a + b <= MAX_COLUMNS; b++) {
      const second = seconds[b];
      const gain = first.gain + (second?.gain ?? -Infinity);
      if (second && gain > (best[a + b]?.gain ?? -Infinity)) best[a + b] = { gain, parts: [first, second] };
    }
  }
  return best;
}

/** For each number of columns, the better of two layouts, where the second saves `bonus` more. */
export function either<Column>(firsts: Layouts<Column>, seconds: Layouts<Column>, bonus: number): Layouts<Column> {
  const best = [...firsts];
  for (let count = 1; count < seconds.length; count++) {
    const second = seconds[count];
    if (second && second.gain + bonus > (best[count]?.gain ?? -Infinity)) {
      best[count] = { gain: second.gain + bonus, parts: [second, { gain: 0 }] };
    }
  }
  return best;
}

/** The layouts of the first so many of some columns, from none on. */
export function prefixesOf<Column extends { gain: number }>(columns: Column[]): Layouts<Column> {
  let layout: Layout<Column> = { gain: 0 };
  const layouts = [layout];
  for (const column of columns.slice(0, MAX_COLUMNS)) {
    layout = { gain: layout.gain + column.gain, parts: [layout, { gain: column.gain, column }] };
    layouts.push(layout);
  }
  return layouts;
}

/** Only the layout that has all of some columns, if there is room for it. */
export const allOf = <Column extends { gain: number }>(columns: Column[]): Layouts<Column> =>
  prefixesOf(columns).map((layout, count) => (count === columns.length ? layout : undefined));

export function columnsIn<Column>({ column, parts }: Layout<Column>, columns: Column[] = []): Column[] {
  if (column) columns.push(column);
  for (const part of parts ?? []) columnsIn(part, columns);
  return columns;
}
