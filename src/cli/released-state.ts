import { type Context, journalFolderOf, ruleFoldersOf } from '../app/home.ts';
import { listFilesIn, RELEASED_PART } from '../dashboard/record/list-files.ts';

/** Takes the first release's credentials off the disk. Every command starts with this, so it looks before it loads more. */
export async function vetIfReleased({ settings, home }: Context): Promise<void> {
  const names = await listFilesIn(journalFolderOf(home)).catch(() => []);
  if (!names.some((name) => RELEASED_PART.test(name))) return;
  const [{ vetReleased }, { loadRules }] = await Promise.all([import('../app/upgrade.ts'), import('../rules/load.ts')]);
  let rules: ReturnType<typeof loadRules> | undefined;
  await vetReleased({ settings, home, rules: () => (rules ??= loadRules(ruleFoldersOf(home, settings.rules))) });
}
