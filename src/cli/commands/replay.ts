import { ruleFoldersOf } from '../../app/home.ts';
import { stageOf } from '../../app/replay.ts';
import { replay as replayAll } from '../../replay/replay.ts';
import type { Invocation } from '../define.ts';
import { keepHeapSmall } from '../heap.ts';
import { describeReport, inert } from '../replay-report.ts';
import { loadRulesAloud, print, warn } from '../terminal.ts';
import { showProgress, transcriptsAt } from '../transcripts.ts';

export async function replay(invocation: Invocation<{ json?: boolean; maxTokens?: number }>): Promise<number> {
  const { args, flags, home } = invocation;
  const { transcripts, where } = transcriptsAt(invocation);
  const stage = stageOf(invocation, await loadRulesAloud(invocation), flags.maxTokens);
  keepHeapSmall();
  const progress = showProgress(transcripts);
  const report = await replayAll(transcripts, stage, progress).finally(progress.end);

  const { conversations, damagedLines } = report;
  const found = Object.keys(conversations).length > 0;
  if (flags.json) print(...JSON.stringify(report, null, 2).split('\n').map(inert));
  else if (found) print(...describeReport(report, ruleFoldersOf(home, []).user).map(inert));
  if (found) return 0;
  const damage = damagedLines > 0 ? ` ${damagedLines} of the lines there could not be read as JSON in UTF-8.` : '';
  warn(
    `Found no conversation of Claude Code, Codex or pi in ${where}.${damage} Name a .jsonl transcript, or a folder of them.`,
  );
  // To have none yet is no failure, but to name the wrong place is.
  return args.length > 0 ? 1 : 0;
}
