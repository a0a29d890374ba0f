import { existsSync } from 'node:fs';
import { ruleFoldersOf } from '../../app/home.ts';
import { rehearsalOf } from '../../app/replay.ts';
import { flagValue, wholeNumber } from '../../app/values.ts';
import { UsageError } from '../../http/errors.ts';
import { replay as replayAll } from '../../replay/replay.ts';
import { findTranscripts, usualFolders } from '../../replay/transcripts.ts';
import { placeOf } from '../agents.ts';
import type { Invocation } from '../define.ts';
import { loadRulesAloud, print, printable, table, warn } from '../terminal.ts';

export async function replay(invocation: Invocation<{ json?: boolean; maxTokens?: string }>): Promise<undefined> {
  const { args, flags, settings, home, env } = invocation;
  const missing = args.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`${missing} does not exist. Check the path.`);
  const rules = await loadRulesAloud(ruleFoldersOf(home, settings.rules));
  const paths = args.length > 0 ? args : usualFolders(placeOf(env)).filter(existsSync);
  const transcripts = findTranscripts(paths, ({ message }) => warn(printable(message)));
  const maxTokens = flagValue('--max-tokens', flags.maxTokens, wholeNumber(100));
  const report = await replayAll(transcripts, rehearsalOf(invocation, rules, maxTokens));
  const rows = [{ ...report, name: 'All' }, { ...report.mcp, name: 'MCP' }, ...report.tools].map(
    ({ name, results, tokens }) => [printable(name), results, tokens.before, tokens.after],
  );
  print(...(flags.json ? [JSON.stringify(report, null, 2)] : table([['Tool', 'Results', 'Before', 'After'], ...rows])));
}
