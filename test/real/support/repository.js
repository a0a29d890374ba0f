import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { execute, folderWith, ROOT } from '../../support/cli.js';

/** Installing needs the registry, by whatever way the developer's npm reaches it. */
export const registryEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /_proxy$|^npm_config_(registry|cache|userconfig)$/i.test(name)),
);

export async function must(command, args, cwd) {
  const result = await execute(command, args, { cwd, env: registryEnv });
  expect(result.code, `${command} ${args.join(' ')}: ${result.stdout}${result.stderr}`).toBe(0);
  return result.stdout;
}

export const commitAll = (repository) =>
  must('sh', ['-c', 'git add . && git -c user.name=dev -c user.email=dev@acme.test commit -qm Snapshot'], repository);

/** The files that git would take, as they stand, committed to a repository of their own. */
export async function snapshot() {
  const repository = folderWith();
  const deleted = (await must('git', ['ls-files', '-z', '--deleted'], ROOT)).split('\0');
  const files = (await must('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], ROOT)).split('\0');
  for (const file of files.filter((name) => !deleted.includes(name))) cpSync(join(ROOT, file), join(repository, file));
  await must('git', ['init', '-q'], repository);
  await commitAll(repository);
  return repository;
}
