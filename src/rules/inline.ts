import { UsageError } from '../http/errors.ts';
import type { PlanSpec } from '../prune/plan.ts';
import { parsePackFile } from './pack-file.ts';

/** Checks a rule that a program gave, as one in a pack is checked. */
export function parseInlineRule(rule: object): PlanSpec {
  const bytes = Buffer.from(JSON.stringify({ version: 1, name: 'inline', rules: [{ ...rule, id: 'inline' }] }));
  try {
    const [definition] = parsePackFile({ file: '', layer: 'flag', bytes }, [])?.definition.rules ?? [];
    const { id, level, match, ...spec } = definition as NonNullable<typeof definition>;
    return spec;
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/^:\d+:\d+ rules\[0\]/gm, 'rule'));
  }
}
