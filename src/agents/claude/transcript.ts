// Claude Code also finds skills as it goes: in the sub-folders whose files it touches, and after `/add-dir`. Only the
// conversation's transcript tells which.
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathsIn } from '../user-files.ts';

/** A folder of skills that was found, or a skill that was started. */
const SKILLS = /"skillDir":"((?:[^"\\]|\\\\){1,4096})"|"Base directory for this skill: ((?:[^"\\]|\\\\){1,4096})\\n/g;
const CHUNK_BYTES = 4 << 20;
/** More than a match is long. */
const OVERLAP_BYTES = 16 << 10;

/** A transcript only grows, so each is read on from where it was left. */
const known = new Map<string, { read: number; folders: Set<string> }>();

function foldersIn(file: string): string[] {
  if (!file.endsWith('.jsonl') || !existsSync(file)) return [];
  const state = known.get(file) ?? { read: 0, folders: new Set() };
  known.set(file, state);
  const descriptor = openSync(file, 'r');
  try {
    for (const { size } = fstatSync(descriptor); state.read < size; ) {
      const start = Math.max(0, state.read - OVERLAP_BYTES);
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - start));
      const text = chunk.toString('utf8', 0, readSync(descriptor, chunk, { position: start }));
      for (const [, folder, skill = ''] of text.matchAll(SKILLS)) {
        state.folders.add(folder?.replaceAll('\\\\', '\\') ?? dirname(skill.replaceAll('\\\\', '\\')));
      }
      state.read = start + chunk.length;
    }
  } finally {
    closeSync(descriptor);
  }
  return [...state.folders];
}

/** The folders of skills that a conversation, or one of its subagents, has met. */
export const skillFoldersMetIn = (transcript: string): string[] =>
  [transcript, ...pathsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'))].flatMap(foldersIn);
