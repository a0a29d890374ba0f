// What a command does with the texts and files that it is given, as far as the write-back guard must know.

import type { Stage } from '../text/shell-line.ts';
import { identifyCommand, isClientProgram } from './commands.ts';
import type { RuleSet } from './rule-set.ts';

export interface Use {
  /** One that `reads` only prints. Any `other` may do anything, but is no API client. */
  kind: 'reads' | 'sends' | 'other';
  /** Those of its words and inputs that may be, or name, what it sends or prints. */
  data: string[];
}

/** The roles of the options whose values a client sends. One whose entry lists none may send any of its words. */
const SENDING = ['body', 'field', 'upload'] as const;

export function useOf(rules: RuleSet, stage: Stage): Use {
  const { words, texts, inputs } = stage;
  const known = identifyCommand(rules, words, { whateverItPrints: true });
  const all = [...texts, ...inputs];
  if (!known) return { kind: sendsUnknown(rules, stage) ? 'sends' : 'other', data: all };
  const { kind, options, items } = known.definition;
  if (kind === 'silent') return { kind: 'other', data: all };
  if (kind === 'reader' || kind === 'label') return { kind: 'reads', data: all };
  // A pattern may quote a marker, and is no document.
  if (kind === 'search')
    return { kind: 'reads', data: all.filter((text) => !words.includes(text) || !text.includes('"')) };
  const sent = SENDING.flatMap(known.given);
  if (items) return { kind: 'sends', data: [...sent, ...known.operands, ...inputs] };
  if (!SENDING.some((role) => options[role])) return { kind: 'sends', data: all };
  return sent.length > 0 ? { kind: 'sends', data: [...sent, ...inputs] } : { kind: 'reads', data: [] };
}

/** A client may stand behind a program that the table does not know, such as `retry`, or run a subcommand that it lacks. */
function sendsUnknown(rules: RuleSet, stage: Stage): boolean {
  const at = stage.words.findIndex((word) => isClientProgram(rules, word));
  const words = stage.words.slice(at);
  if (at < 0 || words.length < 2) return false;
  return (
    !identifyCommand(rules, words, { whateverItPrints: true }) || useOf(rules, { ...stage, words }).kind === 'sends'
  );
}
