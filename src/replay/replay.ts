// Goes through saved conversations, and adds up what Prunewire would have done.
import { countTokens } from '../text/tokens.ts';
import { explainUntouched, type RehearsalOptions, rehearse, type Untouched } from './rehearsal.ts';
import { addTo, type Named, noTotal, Tally, type Total } from './tally.ts';
import { linesOf, type Transcript } from './transcripts.ts';

export interface Report extends Total {
  mcp: Total;
  pastCap: Total;
  tools: Named[];
  rules: Named[];
  untouched: (Named & { why: string })[];
  damagedLines: number;
}

export async function replay(transcripts: Transcript[], options: RehearsalOptions): Promise<Report> {
  const [all, mcp, pastCap] = [noTotal(), noTotal(), noTotal()];
  const [tools, rules, untouched] = [new Tally(), new Tally(), new Tally()];
  let damagedLines = 0;
  for (const { file } of transcripts) {
    for await (const line of linesOf(file)) {
      if (line.kind === 'damaged') damagedLines++;
      for (const step of line.kind === 'steps' ? line.steps : []) {
        if (step.kind !== 'result') continue;
        const rehearsed = await rehearse(step, options);
        const before = countTokens(step.text);
        const after = rehearsed.untouched ? before : countTokens(rehearsed.text);
        const amount = { results: 1, changed: rehearsed.untouched ? 0 : 1, tokens: { before, after } };
        addTo(step.pastCap ? pastCap : all, amount);
        if (step.pastCap) continue;
        if (step.call.by === 'mcp') addTo(mcp, amount);
        tools.add(step.call.tool, amount);
        if (rehearsed.untouched) untouched.add(rehearsed.untouched, amount);
        else rules.add(rehearsed.cuts[0]?.outcome.rule ?? '', amount);
      }
    }
  }
  const reasons = untouched.list().map((each) => ({ ...each, why: explainUntouched(each.name as Untouched) }));
  return { ...all, mcp, pastCap, tools: tools.list(), rules: rules.list(), untouched: reasons, damagedLines };
}
