import { diskDefaultsOf, journalFolderOf } from '../../app/home.ts';
import { clearJournal } from '../../dashboard/record/journal.ts';
import { clearDiskStore } from '../../originals/disk-files.ts';
import { counted } from '../../report/summary.ts';
import type { Invocation } from '../define.ts';
import { print } from '../terminal.ts';

export async function clear({ settings, home }: Invocation): Promise<undefined> {
  const folder = settings.storeDir ?? diskDefaultsOf(home).storeDir;
  const count = await clearDiskStore(folder);
  await clearJournal(journalFolderOf(home));
  print(`Deleted ${counted(count, 'original')} from ${folder}, and the dashboard's record of requests`);
}
