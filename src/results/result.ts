// Makes the result of a tool call or a command small: splits it into parts, cuts them to one budget, and joins them.
import { BETWEEN_BLOCKS, type Chosen } from '../engine/budget.ts';
import { isRecast, textOf } from '../engine/document.ts';
import type { Draft, Pass } from '../engine/draft.ts';
import type { Budget, Reader, Source } from '../engine/engine.ts';
import { fitsBudget } from '../engine/jobs.ts';
import { markerLine } from '../engine/marker.ts';
import { formsOf } from '../engine/policy/forms.ts';
import { routed } from '../engine/policy/routing.ts';
import type { Pruner } from '../engine/pruner.ts';
import { apiCallOf } from '../rules/api-call.ts';
import { budgetShare, budgetWithout } from '../text/budget.ts';
import { type DocumentPart, type FormsOf, type Part, returnedParts, wholeText } from './parts.ts';
import { passOfDocument, passOfPrinted } from './pass.ts';
import { printedParts } from './printed.ts';

/** What is known of the call that gave a result. */
export type Call = Pick<
  Source,
  'target' | 'method' | 'tool' | 'server' | 'input' | 'command' | 'failed' | 'file' | 'envelope'
>;

/** One text of a result: a block, or the text of a resource that is embedded in one. */
export type ResultText = string | { resource: string };

/** The model that will read a result, and the software in front of it. */
export interface ResultReader extends Pick<Reader, 'level' | 'budget' | 'markerAside' | 'savesOverflow'> {
  /** The name under which it finds `expand`. */
  expandName: string;
}

export interface Written {
  text: string;
  /** A marker that has no place in the text. It belongs right after it. */
  aside?: string | undefined;
}

/** A result that has been cut. The model may have it once the pruner has committed its drafts. */
export interface CutResult {
  changed: boolean;
  /** What each text has become. It is undefined where the budget left no room for it. */
  texts: (Written | undefined)[];
  drafts: Draft[];
  /** Why it has not changed, if it is an API's answer. */
  pass?: Pass | undefined;
}

const plainText = (text: ResultText): string => (typeof text === 'string' ? text : text.resource);

/** A text with its marker, for a reader who gets only one. */
export const joined = ({ text, aside }: Written): string => (aside ? `${text}\n${aside}` : text);

/** False if the call alone tells that its result stays as it is, so that a saved output need not be read. */
export const mayCut = ({ rules }: Pruner, { command }: Call): boolean =>
  command === undefined || apiCallOf(rules, command) !== undefined;

function partsOf({ rules }: Pruner, { command, ...source }: Call, text: ResultText, forms: FormsOf): Part[] {
  if (typeof text !== 'string') return [text.resource];
  if (command === undefined || source.target) return returnedParts(text, source, forms);
  const call = apiCallOf(rules, command);
  return call ? printedParts(text, call, source, forms) : [text];
}

type ChosenPart = Chosen & Pick<DocumentPart, 'quoted'>;

const isWords = (part: string | Chosen): part is string => typeof part === 'string';

const isUnderstood = (part: string | Chosen): boolean =>
  !isWords(part) && (part.choice.budgetAttempts !== undefined || isRecast(part.document));

/** The shares of its room that a document inside a string is cut to, in turn. Escapes at most double its length. */
const QUOTED_SHARES = [0.8, 0.5];

/** What the documents may take, beside the words. Undefined if the words alone fill the budget. */
function roomBeside(texts: (string | Chosen)[][], budget: Budget): Budget | undefined {
  const words = texts.map((parts) => parts.filter(isWords).join(''));
  const room = budgetWithout(budget, words.filter(Boolean).join(BETWEEN_BLOCKS));
  return words.some(Boolean) && Object.values(room).includes(1) ? undefined : room;
}

/** Joins the parts of one text, taking a draft for each of its documents. */
function join(parts: (string | ChosenPart)[], drafts: Iterator<Draft, undefined>): Written | undefined {
  const written = parts.flatMap((part): Written[] => {
    if (isWords(part)) return [{ text: part }];
    const outcome = drafts.next().value?.outcome;
    if (!outcome) return [];
    if (outcome.kind === 'skipped') return [{ text: part.quoted?.written ?? textOf(part.document) }];
    const cut = { text: outcome.body.toString(), aside: outcome.aside };
    return [part.quoted ? { text: JSON.stringify(joined(cut)).slice(1, -1) } : cut];
  });
  return written.length > 1 ? { text: written.map(joined).join('') } : written[0];
}

const allOf = (texts: CutResult['texts']): string =>
  texts.map((each) => (each ? joined(each) : '')).join(BETWEEN_BLOCKS);

/** It has no side effects. */
export async function cutResult(
  pruner: Pruner,
  call: Call,
  texts: ResultText[],
  { expandName, budget = {}, ...given }: ResultReader,
  signal?: AbortSignal,
): Promise<CutResult> {
  const reader: Reader = { ...given, kind: 'model', unasked: true, budget, recovery: { tool: expandName } };
  let found: Chosen | undefined;
  const unchanged = (drafts: Draft[] = []): CutResult => ({
    changed: false,
    texts: texts.map((text) => ({ text: plainText(text) })),
    drafts,
    pass: found ? passOfDocument(found, drafts) : passOfPrinted(pruner, call, reader, texts.map(plainText).join('')),
  });
  // A marker in a text of its own tells of the text before it, which has been cut already.
  const marked = texts.some((text, at) => at > 0 && plainText(text).startsWith(markerLine('')));
  const source = routed(pruner.rules, { ...call, file: call.file || marked });
  const forms: FormsOf = (each) => formsOf(each, pruner.choose(each, reader));
  const chosen = (part: Part): string | ChosenPart =>
    typeof part === 'string' ? part : { ...part, choice: pruner.choose(part.source, reader) };
  const whole = (text: ResultText): Part =>
    wholeText(plainText(text), { ...source, command: undefined, file: call.file || typeof text !== 'string' });

  let split = texts.map((text) => {
    const parts = partsOf(pruner, source, text, forms).map(chosen);
    found ??= parts.find((part) => typeof part !== 'string');
    if (!reader.savesOverflow) return parts.every(isWords) ? [chosen(whole(text))] : parts;
    // The agent saves what is over its cap, which serves better than a cut of what we do not understand.
    return parts.some(isUnderstood) ? parts : [plainText(text)];
  });
  if (split.every((parts) => parts.every(isWords))) return unchanged();
  const room = roomBeside(split, budget);
  if (!room && !reader.savesOverflow) split = texts.map((text) => [chosen(whole(text))]);
  const documents = split.flat().filter((part) => typeof part !== 'string');
  if (!room && reader.savesOverflow) return unchanged();

  const cutWithin = async (share: number): Promise<{ drafts: Draft[]; written: CutResult['texts'] }> => {
    const drafts = await pruner.cutAll(documents, budgetShare(room ?? budget, share), signal);
    const remaining = drafts.values();
    return { drafts, written: split.map((parts) => join(parts, remaining)) };
  };
  let { drafts, written } = await cutWithin(1);
  for (const share of documents.some(({ quoted }) => quoted) ? QUOTED_SHARES : []) {
    if (await fitsBudget(allOf(written), budget, pruner.limits(signal))) break;
    ({ drafts, written } = await cutWithin(share));
  }
  const cuts = drafts.flatMap(({ outcome }) => (outcome.kind === 'pruned' ? outcome : []));
  if (cuts.length === 0) return unchanged(drafts);
  // If nothing fits, the agent's own preview says more than a marker alone.
  if (reader.savesOverflow && cuts.some(({ losses }) => losses.everything)) return unchanged();
  const result = split.flat().length > 1 ? allOf(written) : undefined;
  return { changed: true, texts: written, drafts: drafts.map((draft) => ({ ...draft, call, result })) };
}
