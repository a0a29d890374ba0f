// The write-back guard: tells whether a write would save something that we cut. Each way in finds the bytes to check.
import type { OriginalStore } from '../../originals/store.ts';
import { MARKER_KEY } from '../../prune/marker.ts';
import { jsonOfOriginal } from '../document.ts';
import { CopyFinder } from './copies.ts';
import type { ShownDocuments } from './shown.ts';
import { type Sign, signIn } from './signs.ts';
import { layersOf } from './wrappings.ts';

/** What was found in a write. A device of folding, alone, has neither. */
export interface WriteBack extends Sign {
  /** For a part that has no marker: the handle of the document that it was copied from. */
  handle?: string | undefined;
}

/** So many documents in one write are compared with what was shown. */
const MAX_COMPARED = 8;

/** Without `shown`, only our marker and the devices of folding are looked for. */
export async function findWriteBack(
  write: Buffer,
  shown: ShownDocuments | undefined,
  store: OriginalStore | undefined,
): Promise<WriteBack | undefined> {
  const documents: { text: string; value: object }[] = [];
  let device: WriteBack | undefined;
  for (const { text, value } of layersOf(write)) {
    const sign = signIn({ text, value });
    if (sign?.marker) return sign;
    device ??= sign;
    if (value && documents.length < MAX_COMPARED) documents.push({ text, value });
  }
  if (device || !shown || shown.isEmpty) return device;

  const originalOf = async (handle: string): Promise<string | undefined> => {
    const original = await store?.get(handle).catch(() => undefined);
    return original && jsonOfOriginal(original.body)?.toString();
  };
  for (const { text, value } of documents) {
    const handle = await new CopyFinder(shown.like(text), originalOf).find(value);
    if (handle) return { handle };
  }
  return undefined;
}

/** The handle at the end of a marker, or of its URL. */
const handleIn = (marker = ''): string | undefined => /[ /]([\w-]{16})$/.exec(marker.slice(-20))?.[1];

/** How a shell gets the original. `handle` is left out where the writer may not be the one who read the document. */
export const shellAdvice = (marker: string | undefined, handle?: string): string =>
  `In a shell, \`prunewire expand ${handleIn(marker) ?? handle ?? 'HANDLE'}\` prints the original, to edit with jq and send.`;

/** The refusal of a tool call or a command, with the way to the original. `latest` is the last cut result's handle. */
export function refusalOf(
  { marker, handle }: WriteBack,
  expandName: string,
  latest?: string,
  { shell = true } = {},
): string {
  const hint = latest ? ` The latest cut result has ${expandName} handle: ${latest}` : '';
  const way = marker
    ? `Its marker says: ${marker.slice(-1000)}`
    : handle
      ? `It was copied from the result with ${expandName} handle: ${handle}`
      : `The handle is in that result's ${MARKER_KEY} marker.${hint}`;
  // An application's store is out of the command's reach.
  const advice = shell ? `${shellAdvice(marker, handle)} ` : '';
  return (
    'The call was not made: its arguments hold a result that was cut, or a part of one, and saving that would lose the rest. ' +
    `Get the original with ${expandName}, and make the change there. ${advice}${way}`
  );
}
