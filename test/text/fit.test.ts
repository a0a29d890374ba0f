import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as jobs from '../../src/engine/jobs.ts';
import { fitText } from '../../src/text/fit.ts';
import { countTokens } from '../../src/text/tokens.ts';

const log = Array.from({ length: 2000 }, (_, n) => `processed item ${n}`);
const anyText = fc
  .array(fc.constantFrom('word ', '\n', '😀', '𠀀', 'error: x', '\r\n', 'y'.repeat(300)), { size: 'medium' })
  .map((parts) => parts.join(''));

describe('fitting text to a budget', () => {
  it('leaves a text that fits', async () => {
    const fitted = await jobs.fitText('hello world', { tokens: 2 }, 'failures', { timeoutMs: 50_000 });
    expect(fitted).toBe('hello world');
  });

  it('ends a prefix with a whole line, and uses the budget', () => {
    const text = fitText(log.join('\n'), { tokens: 500 }, 'head');
    expect(text).toMatch(/^processed item 0\n.*\n$/s);
    expect(text).not.toContain(log.at(-1));
    expect(countTokens(text)).toBeGreaterThan(490);
  });

  it('pages through any text without losing or splitting a character', () => {
    fc.assert(
      fc.property(anyText, fc.integer({ min: 0, max: 60 }), (whole, budget) => {
        for (let rest = whole; rest !== ''; ) {
          const text = fitText(rest, { tokens: budget }, 'head');
          expect(text !== '' && rest.startsWith(text) && !/\p{Surrogate}/u.test(text)).toBe(true);
          expect(countTokens(text) <= budget || [...text].length === 1).toBe(true);
          rest = rest.slice(text.length);
        }
      }),
      { numRuns: 30 },
    );
  });

  it('never exceeds the budget when keeping failures', () => {
    fc.assert(
      fc.property(anyText, fc.integer({ min: 1, max: 300 }), (whole, budget) => {
        const text = fitText(whole, { tokens: budget }, 'failures');
        expect(countTokens(text)).toBeLessThanOrEqual(budget);
        expect(text).not.toMatch(/\p{Surrogate}/u);
      }),
    );
  });

  it('keeps an error with its context and both ends', () => {
    const lines = log.with(900, 'fatal: disk full');
    const text = fitText(lines.join('\n'), { tokens: 150 }, 'failures');
    expect(text).toContain(lines.slice(897, 904).join('\n'));
    expect(text).toMatch(/^processed item 0\n.*lines omitted.*lines omitted.*item 1999$/s);
  });

  it('does not let a flood of one error hide another', () => {
    const lines = log.map((line) => `error: ${line}`).with(1200, 'fatal: disk full');
    expect(fitText(lines.join('\n'), { tokens: 300 }, 'failures')).toContain('fatal: disk full');
  });

  it('counts the lines behind an earlier mark', () => {
    const text = fitText(log.with(1000, '[… 501 lines omitted]').join('\n'), { tokens: 100 }, 'failures');
    const counts = text.split('\n').map((line) => Number(/(\d+) lines omitted/.exec(line)?.[1] ?? 1));
    expect(counts.reduce((sum, count) => sum + count)).toBe(2500);
  });

  it('finds the error inside one enormous line', () => {
    const text = fitText(log.with(900, 'fatal: disk full').join(' '), { tokens: 400 }, 'failures');
    expect(text).toMatch(/^processed item 0 .*characters omitted.*fatal: disk full.*characters omitted.*1999$/);
    expect(countTokens(text)).toBeGreaterThan(350);
  });
});
