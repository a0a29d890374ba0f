import { totalsFolderOf } from '../../app/home.ts';
import { describeSummary, type Summary, summarise, summariseBy } from '../../report/summary.ts';
import { dayOf, type Row, readTotals, wayOf } from '../../report/totals.ts';
import type { Invocation } from '../define.ts';
import { print, table, warn } from '../terminal.ts';

type Named = Summary & { name: string };
/** `byWay` has each way in with its own rules, since one rule may act for several. */
type Report = Summary & { hosts: Named[]; rules: Named[]; byWay: (Named & { rules: Named[] })[] };

const byRule = (rows: Row[]): Named[] => summariseBy(rows, ({ rule }) => rule);

const reportOf = (rows: Row[]): Report => ({
  ...summarise(rows),
  hosts: summariseBy(rows, ({ host }) => host),
  rules: byRule(rows),
  byWay: summariseBy(rows, wayOf).map((way) => ({
    ...way,
    rules: byRule(rows.filter((row) => wayOf(row) === way.name)),
  })),
});

const notesOn = ({ tokensSaved, estimated, upperBound, ...apart }: Summary): string =>
  [
    tokensSaved < 0 && 'a loss',
    estimated && 'estimated',
    upperBound && 'upper bound',
    apart.previewsCompleted && `${apart.previewsCompleted} made complete`,
    apart.previewsFitted && `${apart.previewsFitted} fitted to the cap`,
    apart.inputsReduced && `${apart.inputsReduced} written by the model`,
  ]
    .filter(Boolean)
    .join(', ');

function printReport(report: Report, dryRun: boolean): void {
  print(`${dryRun ? 'In dry runs, Prunewire' : 'Prunewire'} ${describeSummary(report, dryRun)}`);
  for (const [heading, groups] of [
    ['Host', report.hosts],
    ['Rule', report.byWay.flatMap(({ rules }) => rules)],
  ] as const) {
    if (groups.length === 0) continue;
    const rows = groups.map((group) => [
      group.name,
      group.responses,
      group.ways.join(', '),
      group.tokensBefore,
      group.tokensAfter,
      group.originalsFetched,
      group.tokensSaved,
      notesOn(group),
    ]);
    print(
      '',
      ...table([
        [heading, 'Responses', 'Way in', 'Tokens before', 'Tokens after', 'Fetched back', 'Tokens saved', ''],
        ...rows,
      ]),
    );
  }
}

export async function stats({ home, flags }: Invocation<{ json?: boolean }>): Promise<undefined> {
  const { rows, faults } = readTotals(totalsFolderOf(home));
  faults.forEach(warn);
  const real = reportOf(rows.filter(({ dryRun }) => !dryRun));
  const dryRun = reportOf(rows.filter((row) => row.dryRun));
  if (flags.json) {
    print(JSON.stringify({ ...real, dryRun }, null, 2));
    return;
  }
  printReport(real, false);
  if (rows.length === 0) print('To prune what a command fetches: prunewire run -- COMMAND');
  if (dryRun.responses > 0) {
    print('');
    printReport(dryRun, true);
  }
  if (rows.length === 0) return;
  const since = rows.reduce((first, { time }) => Math.min(first, time), Date.now());
  print('', `These are all the totals since ${dayOf(since)} (UTC), as under "All time" in: prunewire dashboard`);
}
