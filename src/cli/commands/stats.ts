import { describeSummary, type Summary, summarise, summariseBy } from '../../report/summary.ts';
import { type Row, readTotals } from '../../report/totals.ts';
import type { Invocation } from '../define.ts';
import { totalsFolderOf } from '../home.ts';
import { print, table, warn } from '../terminal.ts';

type Report = Summary & Record<'hosts' | 'rules', (Summary & { name: string })[]>;

const reportOf = (rows: Row[]): Report => ({
  ...summarise(rows),
  hosts: summariseBy(rows, ({ host }) => host),
  rules: summariseBy(rows, ({ rule }) => rule),
});

function printReport(report: Report, dryRun: boolean): void {
  print(`${dryRun ? 'In dry runs, Prunewire' : 'Prunewire'} ${describeSummary(report, dryRun)}`);
  for (const [heading, groups] of [
    ['Host', report.hosts],
    ['Rule', report.rules],
  ] as const) {
    if (groups.length === 0) continue;
    const rows = groups.map((group) => [
      group.name,
      group.responses,
      group.tokensBefore,
      group.tokensAfter,
      group.originalsFetched,
      group.tokensSaved,
      group.estimated ? 'estimated' : '',
    ]);
    print(
      '',
      ...table([[heading, 'Responses', 'Tokens before', 'Tokens after', 'Fetched back', 'Tokens saved', ''], ...rows]),
    );
  }
}

export async function stats({ home, flags }: Invocation<{ json?: boolean }>): Promise<undefined> {
  const { rows, unreadable } = readTotals(totalsFolderOf(home));
  for (const file of unreadable) warn(`${file} is damaged, or from a later release, and is left out`);
  const real = reportOf(rows.filter(({ dryRun }) => !dryRun));
  const dryRun = reportOf(rows.filter((row) => row.dryRun));
  if (flags.json) {
    print(JSON.stringify({ ...real, dryRun }, null, 2));
    return;
  }
  printReport(real, false);
  if (rows.length === 0) print('To prune what a command fetches: prunewire run -- COMMAND');
  if (dryRun.responses === 0) return;
  print('');
  printReport(dryRun, true);
}
