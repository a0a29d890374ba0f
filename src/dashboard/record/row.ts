import { isJsonType } from '../../http/headers.ts';
import type { Entry } from '../../report/entry.ts';
import { shownEntry, shownQuery, shownText } from '../../report/redact.ts';
import type { Sighting } from '../../report/reporter.ts';

/** A request or a cut, as it is listed and as it is written to disk. It holds no credential. */
export interface Row extends Entry {
  /** Its process, and its number there. */
  id: string;
  /** When it ended or, while it is open, when it began. */
  time: number;
  scheme?: string | undefined;
  query?: string | undefined;
  userAgent?: string | undefined;
  advice?: string | undefined;
  /** The response was JSON. It is noted only for a host that has no pack. */
  json?: boolean | undefined;
}

export const isJson = ({ type }: Sighting): boolean => type !== undefined && isJsonType(type);

export const shownRow = <Shown extends Row>(row: Shown): Shown => ({
  ...shownEntry(row),
  userAgent: row.userAgent && shownText(row.userAgent),
});

export function rowOf(id: string, time: number, entry: Entry, seen: Sighting): Row {
  return shownRow({
    ...entry,
    id,
    time,
    scheme: seen.target?.scheme,
    query: seen.target && shownQuery(seen.target.path),
    userAgent: seen.userAgent,
    advice: seen.advice,
    json: isJson(seen) || undefined,
  });
}
