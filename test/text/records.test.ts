import { describe, expect, it } from 'vitest';
import { fitText } from '../../src/text/fit.ts';
import { reduceTerminal } from '../../src/text/logs/terminal.ts';
import { sidecar } from '../support/mcp-client.js';

const repeat = (count, line) => Array.from({ length: count }, (_, n) => line(n));
/** A name with no digit in it, which is different for each number. */
const name = (n) => (n * 7919 + 1000).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

describe('a line that stays', () => {
  it.each(
    Object.entries({
      'blank lines': [(n) => `order: ${n}`, (state) => `buyer: ann\nstate: ${state}\n`],
      rules: [(n) => `Job ${name(n)}`, (state) => `queue mail\nresult ${state}\n----------`],
      'a kind of line': [(n) => `Checking host ${name(n)}`, (state) => `disk is fine\nclock is ${state}\nfan is on`],
      'a name': [(n) => `${name(n)}.acme.test | CHANGED | rc=0 >>`, (state) => `nginx active\ncron ${state}`],
      'a line like the others': [
        (n) => `10:15:00 INFO Syncing tenant ${n}`,
        (state) => repeat(12, (k) => `10:15:00 INFO copied table ${k} ${k === 9 ? state : 'done'}`).join('\n'),
      ],
      titles: [
        (n) => `TASK [${name(n)}] ******`,
        (state) => repeat(8, (k) => `${k === 6 ? state : 'done'}: [web-${k}]`).join('\n'),
      ],
      indents: [
        (n) => `src/part${n}.ts`,
        (state) => repeat(6, (k) => `  line ${k} is ${k === 4 ? state : 'done'}`).join('\n'),
      ],
    }),
  )('keeps its head, in records that are parted by %s', async (_, [head, body]) => {
    const records = repeat(200, (n) => `${head(n)}\n${body(n === 117 ? 'stuck' : 'done')}`).join('\n');
    // As `tail` leaves it, with half a record at the top.
    for (const output of [records, records.split('\n').slice(2).join('\n')]) {
      const reduced = await reduceTerminal({ command: './job', output });
      for (const text of [reduced, fitText(output, { tokens: 400 }, 'failures')]) {
        const above = text.slice(0, text.indexOf('stuck') + 1).split('\n');
        const heads = new Set(repeat(200, head));
        expect(above.findLast((line) => heads.has(line))).toBe(head(117));
        expect(text.length).toBeLessThan(output.length / 4);
      }
    }
  });
});

it('keeps commits whole in any format, and under a budget the newest', async () => {
  const tools = await sidecar([]);
  const output = repeat(300, (n) => `${name(n)} Bump the parser to 2.${n}\nM\tpackage.json\n`).join('\n');
  const call = { command: 'cd shop && git log --name-status --format="%h %s"', output };
  expect((await tools.call('reduce', call)).text).toBe(output);
  const { text } = await tools.call('reduce', { ...call, max_tokens: 500 });
  expect(text.slice(0, 800)).toBe(output.slice(0, 800));
  await tools.close();
});

it('knows commits by their hashes, under an alias too', async () => {
  const output = repeat(300, (n) => `a${100_000 + n} Bump the parser to 2.${n}\nsrc/part${n}.ts`).join('\n');
  expect(await reduceTerminal({ command: 'git lg', output })).toBe(output);
});
