import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RuleFile } from './files.ts';

const sha256 = (data: string | Buffer): string => hash('sha256', data);

/** One record a folder, named by the hash of its real path, so that two processes never write the same file. */
export const trustRecordOf = (trustFolder: string, folder: string): string =>
  join(trustFolder, sha256(realpathSync(folder)));

const contentOf = (files: RuleFile[]): string =>
  `v1 ${sha256(JSON.stringify(files.map(({ file, bytes }) => [basename(file), sha256(bytes)])))}\n`;

/** Judges the bytes that will be parsed, not the folder, which could change in between. */
export function isTrusted(record: string, files: RuleFile[]): boolean {
  return existsSync(record) && readFileSync(record, 'utf8') === contentOf(files);
}

export function recordTrust(record: string, files: RuleFile[]): void {
  mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
  writeFileSync(record, contentOf(files));
}

export function revokeTrust(record: string): void {
  rmSync(record, { force: true });
}
