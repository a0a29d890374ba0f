import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type PackFile, parseSources, readLayer, type SourceFile } from './layers.ts';

export const BUILT_IN_RULES = fileURLToPath(new URL('../../rules.d', import.meta.url));

/** The built-in packs as the build parsed them. Parsing them takes longer than all the rest of start-up. */
const PARSED = new URL('../../dist/rules/built-in.json', import.meta.url);

function digestOf(sources: SourceFile[]): string {
  return sources
    .reduce((hash, { file, bytes }) => hash.update(basename(file)).update(bytes), createHash('sha256'))
    .digest('hex');
}

export async function saveBuiltIn(): Promise<void> {
  const sources = readLayer(BUILT_IN_RULES, 'built-in');
  const files = (await parseSources(sources)).map((file) => ({ ...file, file: basename(file.file) }));
  writeFileSync(PARSED, JSON.stringify({ digest: digestOf(sources), files }));
}

export async function loadBuiltIn(): Promise<PackFile[]> {
  const sources = readLayer(BUILT_IN_RULES, 'built-in');
  const parsed: { digest?: string; files: PackFile[] } = existsSync(PARSED)
    ? JSON.parse(readFileSync(PARSED, 'utf8'))
    : {};
  if (parsed.digest !== digestOf(sources)) return parseSources(sources);
  return parsed.files.map((file) => ({ ...file, file: join(BUILT_IN_RULES, file.file) }));
}
