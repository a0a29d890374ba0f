// Changes to the content blocks of a result. Each is a splice, so every other byte stays as the server wrote it.
import { type Member, membersAt } from '../../prune/members.ts';
import { applySplices, type Splice } from '../../prune/splices.ts';
import type { ResultText, Written } from '../../results/result.ts';
import { textBlock } from '../../tools/answer.ts';
import { firstBlockFor, type McpClient } from '../../tools/mcp-client.ts';

export const findContent = membersAt(
  'structuredContent',
  'content',
  ...['type', 'text', 'data', 'resource', 'resource.uri', 'resource.text', 'resource.blob'].map(
    (key) => `content.${key}`,
  ),
);

export const blocksIn = (result: Member | undefined): Member[] => result?.member('content')?.children ?? [];

const isText = (block: Member): boolean => block.member('type')?.text === '"text"';

/** What a model reads of a block: its text, or that of its embedded resource. A `ui://` resource is a page for an app. */
function textIn(block: Member): Member | undefined {
  const holder = isText(block) ? block : block.member('resource');
  const text = holder?.member('text');
  return text?.isString && !holder?.member('uri')?.text.startsWith('"ui:') ? text : undefined;
}

export const textsIn = (blocks: Member[]): ResultText[] =>
  blocks.flatMap((block) => {
    const part = textIn(block);
    if (!part) return [];
    const text: string = JSON.parse(part.text);
    return [isText(block) ? text : { resource: text }];
  });

/** True if the structured content holds a copy of an image or another blob, which a cut would destroy. */
export const repeatsBlob = (structured: Member, blocks: Member[]): boolean =>
  blocks.some((block) => {
    const blob = block.member('data') ?? block.member('resource')?.member('blob');
    return blob !== undefined && structured.bytes.includes(blob.bytes);
  });

/** Puts what has become of `textsIn(blocks)` in the place of those texts. */
export function blockSplices(blocks: Member[], texts: (Written | undefined)[]): Splice[] {
  let at = -1;
  return blocks.flatMap((block, index) => {
    const part = textIn(block);
    if (!part) return [];
    const written = texts[++at];
    // The first text block always stays, so one that is dropped has a neighbour before it.
    if (!written) return [{ start: blocks[index - 1]?.end ?? block.start, end: block.end, text: '' }];
    if (written.text === JSON.parse(part.text)) return [];
    const aside = written.aside ? `,${JSON.stringify(textBlock(written.aside))}` : '';
    return [
      { start: part.start, end: part.end, text: JSON.stringify(written.text) },
      { start: block.end, end: block.end, text: aside },
    ];
  });
}

/** The result, with its first block in a form that the client accepts. */
export function acceptedBy(client: McpClient | undefined, result: Buffer): Buffer {
  if (!client?.onlyJsonObjects) return result;
  const parts = findContent(result);
  const [first] = blocksIn(parts);
  const part = first && isText(first) && textIn(first);
  if (!part || parts?.member('structuredContent')) return result;
  const text: string = JSON.parse(part.text);
  const accepted = firstBlockFor(client, text);
  if (accepted === text) return result;
  return applySplices(result, [{ start: part.start, end: part.end, text: JSON.stringify(accepted) }]);
}
