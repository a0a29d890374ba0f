// Fits a text with no tokenizer and in no time, for when the work of fit.ts was stopped.
import { type Budget, budgetLess, budgetShare, fitsSize, inBytes } from './budget.ts';
import type { Priority } from './fit.ts';

const GAP_TOKENS = 12;

function head(text: string, { bytes = text.length * 3, lines }: Budget): string {
  // `encodeInto` splits no character.
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(4, bytes)));
  return text.slice(0, read).split('\n', lines).join('\n');
}

/** Its start or, for `failures`, whole lines from both ends. */
export function fitBySize(text: string, budget: Budget, priority: Priority): string {
  const size = inBytes(budget);
  if (fitsSize(text, size)) return text;
  if (priority === 'head') return head(text, size) || text.slice(0, 1);
  const half = budgetShare(budgetLess(size, GAP_TOKENS), 0.5);
  const lines = text.split('\n');
  const countFitting = (from: string[]): number => head(from.join('\n'), half).split('\n').length - 1;
  const [first, last] = [countFitting(lines), countFitting(lines.toReversed())];
  if (first + last === 0) return `${head(text, half)}\n[… the rest omitted]`;
  const gap = `[… ${lines.length - first - last} lines omitted]`;
  return [...lines.slice(0, first), gap, ...lines.slice(lines.length - last)].join('\n');
}
