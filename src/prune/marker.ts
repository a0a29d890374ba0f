import type { Scanned } from './scanner.ts';

export const MARKER_KEY = '_pruned';

/** Ends every shortened string. ASCII, so that no JSON writer on its way back escapes it. */
export const SENTINEL = '...[cut by prunewire]';

export interface Shortfall {
  unit: 'items' | 'keys' | 'lines';
  kept: number;
  total: number;
}

/** Everything that was done to a document, which is what its marker reports. */
export interface Losses {
  fields: boolean;
  /** By path. Counts are summed where a path names several lists. */
  lists: Map<string, Shortfall>;
  shortened: number;
  renamed: Map<string, string>;
}

export const noLosses = (): Losses => ({ fields: false, lists: new Map(), shortened: 0, renamed: new Map() });

/** The marker's text, less its ending. Empty if nothing was done. */
export function describeLosses({ fields, lists, shortened, renamed }: Losses): string {
  if (lists.size + shortened + renamed.size === 0) return fields ? 'fields omitted' : '';
  const parts = fields ? ['fields omitted'] : [];
  const clauses = new Map<string, string[]>();
  for (const [path, { unit, kept, total }] of lists) {
    const clause = `last ${total - kept} of ${total} ${unit} omitted`;
    if (!clauses.get(clause)?.push(path)) clauses.set(clause, [path]);
  }
  for (const [clause, paths] of clauses) {
    parts.push(
      paths.join() === '.' ? clause : `${clause} from ${paths.length > 1 ? 'each of ' : ''}${paths.join(', ')}`,
    );
  }
  if (shortened > 0) parts.push(`${shortened} ${shortened === 1 ? 'string' : 'strings'} shortened`);
  if (renamed.size > 0) parts.push(`renamed ${[...renamed].map(([from, to]) => `${from} to ${to}`).join(', ')}`);
  return parts.join('; ');
}

/** Copies a scan's output, with the marker as the last key of the object that takes it. */
export function withMarker({ output, markerAt }: Scanned, text: string): Buffer {
  // Last, because Octokit's paginate takes the first unknown key for the items.
  const member = `${output[markerAt - 1] === 0x7b ? '' : ','}"${MARKER_KEY}":${JSON.stringify(text)}`;
  const length = Buffer.byteLength(member);
  const body = Buffer.allocUnsafe(output.length + length);
  output.copy(body, 0, 0, markerAt);
  body.write(member, markerAt);
  output.copy(body, markerAt + length, markerAt);
  return body;
}
