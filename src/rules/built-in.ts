import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PackFile, RuleFile } from './files.ts';
import { parseRuleFiles, readLayer } from './layers.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const BUILT_IN_RULES = join(ROOT, 'rules.d');

/** The built-in packs as the build parsed them. Parsing them takes longer than all the rest of start-up. */
interface ParsedCopy {
  /** Of the files that it was made from. */
  digest: string;
  files: PackFile[];
}

const copyIn = (root: string): string => join(root, 'dist', 'rules', 'built-in.json');

const packsIn = (root: string): RuleFile[] => readLayer(join(root, 'rules.d'), 'built-in');

const digestOf = (packs: RuleFile[]): string =>
  packs
    .reduce((hash, { file, bytes }) => hash.update(basename(file)).update(bytes), createHash('sha256'))
    .digest('hex');

export async function saveBuiltIn(root = ROOT): Promise<void> {
  const packs = packsIn(root);
  const files = (await parseRuleFiles(packs)).map((each) => ({ ...each, file: basename(each.file) }));
  writeFileSync(copyIn(root), JSON.stringify({ digest: digestOf(packs), files } satisfies ParsedCopy));
}

/** The build's copy, unless it is missing or the files have changed since. */
export function readParsedCopy(root = ROOT): PackFile[] | undefined {
  if (!existsSync(copyIn(root))) return undefined;
  const { digest, files }: ParsedCopy = JSON.parse(readFileSync(copyIn(root), 'utf8'));
  if (digest !== digestOf(packsIn(root))) return undefined;
  return files.map((each) => ({ ...each, file: join(root, 'rules.d', each.file) }));
}

export const loadBuiltIn = async (): Promise<PackFile[]> => readParsedCopy() ?? parseRuleFiles(packsIn(ROOT));
