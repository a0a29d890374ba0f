import { createReadStream } from 'node:fs';
import { UsageError } from '../http/errors.ts';
import { parseTarget, type Target } from '../http/target.ts';
import type { RuleSet } from '../rules/rule-set.ts';

/** A file, or stdin for `-`. */
export const openInput = (file: string): AsyncIterable<Buffer> =>
  file === '-' ? process.stdin : createReadStream(file);

export async function readInput(file: string, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of openInput(file)) {
    length += chunk.length;
    if (length > limit) throw new UsageError(`${file} is larger than ${limit >> 20} MiB. Give a smaller sample.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A URL as people type it, where https goes without saying. */
export const typedTarget = (url: string): Target => parseTarget(/^\w+:\/\//.test(url) ? url : `https://${url}`);

/** The pack that `--api` names. It stands for the client that printed the document, whose name would name the API. */
export function typedApi({ packs }: RuleSet, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const pack = packs.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  if (!pack) throw new UsageError(`--api: there is no pack called ${typed}. "prunewire rules list" names them all.`);
  return pack.name;
}
