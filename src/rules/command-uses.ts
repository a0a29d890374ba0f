// What a command does with the texts and files that it is given, as far as the write-back guard must know.
import { identifyCommand, isClientProgram } from './commands.ts';
import type { RuleSet } from './rule-set.ts';
import type { Stage } from './shell-line.ts';

export interface Use {
  /** One that `reads` only prints. Any `other` may do anything, but is no API client. */
  kind: 'reads' | 'sends' | 'other';
  /** Those of its words and inputs that may be, or name, what it sends or prints. */
  data: string[];
}

/** The roles of the options whose values a client sends. One whose entry lists none may send any of its words. */
const SENDING = ['body', 'field', 'upload'] as const;

export function useOf(rules: RuleSet, { words, texts, inputs }: Stage): Use {
  const known = identifyCommand(rules, words, { whateverItPrints: true });
  const kind = known?.definition.kind;
  const all = [...texts, ...inputs];
  if (kind === 'silent') return { kind: 'other', data: all };
  if (kind === 'reader' || kind === 'label') return { kind: 'reads', data: all };
  // A pattern may quote a marker, and is no document.
  if (kind === 'search')
    return { kind: 'reads', data: all.filter((text) => !words.includes(text) || !text.includes('"')) };
  // A client may also stand behind a program that the table does not know, such as xargs.
  if (!known) return { kind: words.some((word) => isClientProgram(rules, word)) ? 'sends' : 'other', data: all };
  const { options, items } = known.definition;
  if (items || !SENDING.some((role) => options[role])) return { kind: 'sends', data: all };
  const sent = SENDING.flatMap(known.given);
  return sent.length > 0 ? { kind: 'sends', data: [...sent, ...inputs] } : { kind: 'reads', data: [] };
}
