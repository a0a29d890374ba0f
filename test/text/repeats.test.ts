import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { foldRepeats } from '../../src/text/logs/repeats.ts';

const repeat = (count, line) => Array.from({ length: count }, (_, n) => line(n));
const fold = (lines) => foldRepeats(lines.join('\n')).split('\n');
const at = (seconds) => new Date(Date.UTC(2031, 2, 4, 10, 0, seconds)).toISOString();

/** Does what the marks say. */
function unfold(folded) {
  const lines = [];
  let prefix = '';
  for (const line of folded) {
    const run = /^\[… the (\d*) ?lines? above, (\d+) more/.exec(line);
    const block = /^\[… the same (\d+) lines/.exec(line);
    const lifted = /^\[(?:each line below begins with "(.*)"|the lines below are whole)\]$/.exec(line);
    if (lifted) prefix = lifted[1] ?? '';
    else if (run) lines.push(...repeat(Number(run[2]), () => lines.slice(-(run[1] || 1))).flat());
    else if (block) lines.push(...lines.slice(lines.indexOf(lines.at(-1)) + 1).slice(0, Number(block[1])));
    else lines.push(prefix + line);
  }
  return lines;
}

describe("saying a log's repeats once", () => {
  it('counts a line that repeats, and gives the time of the last', () => {
    expect(fold([...repeat(60, (n) => `${at(n)} no answer`), `${at(60)} gave up`])).toEqual([
      `${at(0)} no answer`,
      '[… the line above, 59 more times, until 10:00:59.000Z]',
      `${at(60)} gave up`,
    ]);
  });

  it('counts rounds of several lines', () => {
    const round = ['asking the depot', 'waiting', 'asking the till', 'waiting'];
    expect(fold(repeat(30, () => round).flat())).toEqual([...round, '[… the 4 lines above, 29 more times]']);
  });

  it('says a stack once, and keeps what each failure said', () => {
    const stack = repeat(12, (n) => `    at step${n} (/srv/shop/basket.js:${n}:7)`);
    const folded = fold(repeat(20, (n) => [`Error: order ${n} is locked`, ...stack]).flat());
    expect(folded.filter((line) => line.includes('is locked'))).toHaveLength(20);
    expect(folded.filter((line) => line === stack[5])).toHaveLength(1);
  });

  it('shows the line that comes after a pause', () => {
    expect(fold(repeat(100, (n) => `${at(n < 50 ? n : n + 900)} still alive`))).toContain(`${at(950)} still alive`);
  });

  it("says a job's name and step once", () => {
    const step = (name) => repeat(30, (n) => `build\t${name}\t${at(n)} part ${n}`);
    const folded = fold([...step('Install'), ...step('Test'), 'done']);
    expect(folded.slice(31, 33)).toEqual([
      '[each line below begins with "build\tTest\t2031-03-04T"]',
      '10:00:00.000Z part 0',
    ]);
    expect(unfold(folded)).toEqual([...step('Install'), ...step('Test'), 'done']);
  });

  it.each([
    ['a number', (n) => `${at(n)} charged order ${n}`],
    ['a time in the message', (n) => `next backup at ${at(n)}`],
    ['the source', (n) => `[pod/web-${n}/app] ${at(n)} ready`],
    ['the day', (n) => `${at(n * 86_400)} backup done`],
  ])('keeps lines that differ in %s', (_, line) => {
    expect(fold(repeat(200, line))).toEqual(repeat(200, line));
  });

  it('can be unfolded to the very log, and never grows', () => {
    const line = fc.constantFrom('', 'ok', 'a'.repeat(90), 'b'.repeat(90), `${'job'.repeat(20)}\tstep\t`);
    const part = fc.tuple(fc.array(fc.tuple(line, line), { maxLength: 6 }), fc.integer({ min: 1, max: 6 }));
    fc.assert(
      fc.property(fc.array(part, { minLength: 1 }), (parts) => {
        const lines = [
          ...parts.flatMap(([pairs, times]) => repeat(times, () => pairs.map((p) => p.join(''))).flat()),
          'end',
        ];
        expect(unfold(fold(lines))).toEqual(lines);
        expect(fold(lines).join('\n').length).toBeLessThanOrEqual(lines.join('\n').length);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
