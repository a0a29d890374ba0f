// The result of one tool call, in both of its forms: its text blocks, and its structured content.
import type { Draft, Pass } from '../../engine/draft.ts';
import { fitsBudget } from '../../engine/jobs.ts';
import type { Pruner } from '../../engine/pruner.ts';
import { type Member, membersAt } from '../../prune/members.ts';
import { applySplices, type Splice } from '../../prune/splices.ts';
import { type Call, type CutResult, cutResult, joined, type ResultReader } from '../../results/result.ts';
import { budgetShare } from '../../text/budget.ts';
import { isRecord, type Message } from '../messages.ts';
import { blockSplices, blocksIn, findContent, repeatsBlob, textsIn } from './blocks.ts';

/** A result that has been cut, and the drafts to commit before a client may have it. */
export interface Edited {
  result: Buffer;
  /** The two forms hold the same data, so only one's saving is `counted`. */
  counted: Draft[];
  repeated: Draft[];
  /** Why neither form has changed. */
  pass?: Pass | undefined;
}

/** Who reads a tool's results, by MCP Apps (SEP-1865). The last two keys are earlier names of `ui.resourceUri`. */
function readersOf(tool: Message | undefined): 'model' | 'app' | 'both' {
  const meta = isRecord(tool?._meta) ? tool._meta : {};
  const ui = isRecord(meta.ui) ? meta.ui : {};
  if (Array.isArray(ui.visibility) && !ui.visibility.includes('model')) return 'app';
  return ui.resourceUri || meta['ui/resourceUri'] || meta['openai/outputTemplate'] ? 'both' : 'model';
}

/** Python's SDK gives a tool that returns text a schema of one string, which any text of ours satisfies too. */
function describesOneText(schema: unknown): boolean {
  const [only, ...others] = isRecord(schema) && isRecord(schema.properties) ? Object.values(schema.properties) : [];
  if (others.length > 0 || !isRecord(only) || only.type !== 'string') return false;
  return Object.keys(only).every((key) => ['type', 'title', 'description'].includes(key));
}

/** A client rejects a result that breaks its tool's output schema, as a cut or folded one would. So we list none. */
export const hidesSchema = (tool: Message): boolean =>
  tool.outputSchema !== undefined && readersOf(tool) === 'model' && !describesOneText(tool.outputSchema);

const findMembers = membersAt('*');

/** What a model reads of the structured content: the text that is all of it, or else the JSON itself. */
function structuredText(structured: Member, tool: Message | undefined): (Splice & { quoted: boolean }) | undefined {
  const { start, end, text, bytes } = structured;
  const [only, ...others] = findMembers(bytes)?.children ?? [];
  if (only?.key !== undefined && only.isString && others.length === 0) {
    return { start: start + only.start, end: start + only.end, text: JSON.parse(only.text), quoted: true };
  }
  return tool?.outputSchema === undefined || hidesSchema(tool) ? { start, end, text, quoted: false } : undefined;
}

/** The shares of the budget that each of two forms is cut to, in turn, until they fit it together with their escapes. */
const SHARES = [0.45, 0.38, 0.3, 0.15];

const wasShortened = ({ drafts }: CutResult): boolean =>
  drafts.some(({ outcome }) => outcome.kind === 'pruned' && outcome.fitted);

/** `tool` is the server's listing of it. It has no side effects. */
export async function editResult(
  pruner: Pruner,
  result: Buffer,
  { call, tool, reader, signal }: { call: Call; tool: Message | undefined; reader: ResultReader; signal: AbortSignal },
): Promise<Edited> {
  const members = findContent(result);
  const blocks = blocksIn(members);
  const content = members?.member('structuredContent');
  const structured = content?.text === 'null' ? undefined : content;
  const readers = readersOf(tool);
  // An app's code reads the structured content or, where there is none, the text.
  if (readers === 'app' || (readers === 'both' && !structured)) return { result, counted: [], repeated: [] };
  const second =
    structured && readers === 'model' && !repeatsBlob(structured, blocks) && structuredText(structured, tool);

  const editWithin = async (budget: ResultReader['budget']): Promise<Edited & { shortened: boolean }> => {
    const texts = await cutResult(pruner, call, textsIn(blocks), { ...reader, budget }, signal);
    const splices = texts.changed ? blockSplices(blocks, texts.texts) : [];
    const cuts = [texts];
    if (second) {
      const { start, end, quoted } = second;
      // Some clients show their model nothing but this form, so its marker must be inside it.
      const inPlace = { ...reader, budget, markerAside: quoted };
      const cut = await cutResult(pruner, call, [second.text], inPlace, signal);
      const text = joined(cut.texts[0] ?? { text: '' });
      if (cut.changed) splices.push({ start, end, text: quoted ? JSON.stringify(text) : text });
      cuts.push(cut);
    }
    const [counted = [], repeated = []] = cuts.filter(({ changed }) => changed).map(({ drafts }) => drafts);
    const pass = counted.length > 0 ? undefined : cuts.find((cut) => cut.pass)?.pass;
    return { result: applySplices(result, splices), counted, repeated, pass, shortened: cuts.some(wasShortened) };
  };

  // A model is shown one of the two forms, so each may fill the budget. If either is over it, they are made to fit together.
  const { budget = {} } = reader;
  let edited = await editWithin(budget);
  if (!second || !edited.shortened) return edited;
  for (const share of SHARES) {
    edited = await editWithin(budgetShare(budget, share));
    if (await fitsBudget(edited.result.toString(), budget, pruner.limits(signal))) break;
  }
  return edited;
}
