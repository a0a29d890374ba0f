import { spawnSync } from 'node:child_process';
import { textAt } from '../agents/user-files.ts';

/** `ps` drops the quotes, so all the words up to the next option are taken for one value. */
export const argsInLine = (line: string): string[] =>
  line
    .trim()
    .split(/ (?=--?[a-z])/i)
    .flatMap((option) => /^(-[^ =]+) (.*)/s.exec(option)?.slice(1) ?? option);

/** The arguments of the program that started this one. Windows does not tell. */
export function parentArgs(): string[] {
  if (process.platform === 'linux') return textAt(`/proc/${process.ppid}/cmdline`).split('\0');
  const { stdout } = spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(process.ppid)], { encoding: 'utf8' });
  return argsInLine(stdout ?? '');
}
