import type { Entry } from '../../report/entry.ts';
import { shownEntry, shownQuery, shownText } from '../../report/redact.ts';
import type { Sighting } from '../../report/reporter.ts';
import { LEVELS } from '../../rules/packs.ts';

/** A request or a cut, as it is listed and as it is written to disk. It holds no credential. */
export interface Row extends Entry, Omit<Sighting, 'target'> {
  /** Its process, and its number there. */
  id: string;
  /** When it ended or, while it is open, when it began. */
  time: number;
  scheme?: string | undefined;
  query?: string | undefined;
}

export const shownRow = <Shown extends Row>(row: Shown): Shown => ({
  ...shownEntry(row),
  userAgent: row.userAgent && shownText(row.userAgent),
});

export function rowOf(id: string, time: number, entry: Entry, { target, ...seen }: Sighting): Row {
  return shownRow({
    ...entry,
    ...seen,
    id,
    time,
    scheme: target?.scheme,
    query: target && shownQuery(target.path),
    // A header may hold anything.
    level: LEVELS.find((level) => level === seen.level),
  });
}
