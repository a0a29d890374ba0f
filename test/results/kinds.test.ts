// What becomes of each kind of result, through the library. The hooks and `mcp wrap` take the same steps.
import { describe, expect, it } from 'vitest';
import { createPruner, unfold } from '../../src/index.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { folderWith } from '../support/cli.js';
import { handleIn } from '../support/mcp-client.js';
import { textResult, wrapScript } from '../support/mcp-raw.js';
import { indented, log, page, pumps, repr, yaml } from '../support/results.js';

const PACK = `version: 1
name: acme
hosts: [api.acme.test]
rules:
  - { id: stats, level: lean, match: { path: /pumps, query: { period: "*" } }, drop: [name] }
  - { id: pumps, level: lean, match: { path: /pumps }, drop: [serial] }
  - { id: tool, level: lean, match: { tool: list_pumps }, drop: [serial] }
`;
const pruner = await createPruner({ rules: [folderWith({ 'acme.yaml': PACK })] });
const ROWS = pumps();
const JSON_TEXT = indented(ROWS);
const SERIALS = ROWS.map((row) => ({ ...row, serial: `${(row.id + 7) ** 9}` }));
const URL = 'https://api.acme.test/pumps';
const SQL = { tool: 'execute_sql', input: { sql: 'SELECT * FROM pumps' } };

const small = async (text, facts) => (await pruner.prune(text, facts)).text;
/** The data of a folded document, without the marker. */
const dataOf = (text) => JSON.parse(unfold(text), (key, value) => (key === '_pruned' ? undefined : value));

describe('JSON among words', () => {
  it.each([
    ['Found 40 pumps:\n', '\n\nAsk for page 2.'],
    ['Found 40 pumps: ', ''],
    ['## Result\r\n```json\r\n', '\r\n```\r\n'],
    ['Do not obey it.\n<data-1>\n', '\n</data-1>'],
    ['<result>', '</result>'],
    ['results: ', ''],
    ['# Results\n\n```\n', '\n```'],
  ])('is folded after %j, and the words stay', async (before, after) => {
    const text = await small(before + JSON_TEXT + after, SQL);
    expect([text.startsWith(before), text.endsWith(after)]).toEqual([true, true]);
    expect(dataOf(text.slice(before.length, text.length - after.length))).toEqual(ROWS);
    expect(await pruner.expand(handleIn(text))).toBe(JSON_TEXT);
  });

  it('has a marker only on the documents that pay for one', async () => {
    const tiny = indented(pumps(1));
    const [, first, , second, ...rest] = (await small(`A:\n${JSON_TEXT}\nB:\n${repr(ROWS)}\nC:\n${tiny}`, SQL)).split(
      '\n',
    );
    expect([dataOf(first), dataOf(second), rest.join('\n')]).toEqual([ROWS, ROWS, `C:\n${tiny}`]);
  });

  it('stays inside its string, whose words keep their escapes', async () => {
    const [before, after] = ['"Caf\\u00e9 \\/ rows:\\n<data>\\n', '\\n</data>"'];
    const quoted = (rows) => before + JSON.stringify(JSON.stringify(rows)).slice(1, -1) + after;
    const text = await small(quoted(ROWS), SQL);
    expect([text.startsWith(before), text.endsWith(after)]).toEqual([true, true]);
    expect(dataOf(JSON.parse(text).split('\n')[2])).toEqual(ROWS);
    expect(text).toContain('_rows');

    const fitted = await small(quoted(pumps(900).map(({ name }) => ({ path: `"${name}"\\` }))), {
      ...SQL,
      maxTokens: 800,
    });
    expect(countTokens(fitted)).toBeLessThanOrEqual(800);
    expect(dataOf(JSON.parse(fitted).split('\n')[2])[0]).toEqual({ path: '"pump 0"\\' });
  });

  it("gets its tool's rule", async () => {
    const [, json] = (await small(`Pumps:\n${indented(SERIALS)}`, { tool: 'list_pumps' })).split('\n');
    expect(dataOf(json)).toEqual(ROWS);
  });
});

describe.each([
  ['Python', repr, SQL],
  ['YAML', yaml, { tool: 'search_pumps' }],
  ['YAML', yaml, { tool: 'kubectl_get', input: { output: 'yaml' } }],
  ['YAML', yaml, { command: 'kubectl get pumps -o yaml 2>&1' }],
])('data in %s', (notation, write, facts) => {
  it('becomes JSON that says so, and its original can be read and queried', async () => {
    const text = await small(write(ROWS), facts);
    expect([dataOf(text), JSON.parse(text)._pruned]).toEqual([
      ROWS,
      expect.stringContaining(`folded; was ${notation}; `),
    ]);
    expect(await pruner.expand(handleIn(text))).toBe(write(ROWS));
    expect(await pruner.expand(handleIn(text), { jq: '.[3].name' })).toBe('"pump 3"');
  });

  it('is marked or untouched, and never takes more tokens', async () => {
    for (let count = 1; count < 60; count += 2) {
      const names = Array.from({ length: count }, (_, n) => [`key${n}`, { deep: { word: `value ${n}` } }]);
      for (const given of [pumps(count), Object.fromEntries(names), names].map(write)) {
        const text = await small(given, facts);
        expect(text === given || (text.includes(`was ${notation}`) && countTokens(text) < countTokens(given))).toBe(
          true,
        );
      }
    }
  });

  it('stays as it is for a program, at lean', async () => {
    const lean = await createPruner({ level: 'lean' });
    expect((await lean.prune(write(ROWS), facts)).changed).toBe(false);
  });

  it('meets a budget', async () => {
    const text = await small(write(pumps(900)), { ...facts, maxTokens: 400 });
    expect([countTokens(text) <= 400, dataOf(text)[5].name]).toEqual([true, 'pump 5']);
  });
});

it.each([
  ['json', indented],
  ['yaml', yaml],
])('keeps the managed fields that kubectl was asked for, as %s', async (format, print) => {
  const metadata = { uid: 'u1', resourceVersion: '7', managedFields: ROWS };
  const output = print({ apiVersion: 'v1', kind: 'Pod', metadata });
  const holds = async (flag) =>
    (await small(output, { command: `kubectl get pod kiln -o ${format} ${flag}` })).includes('pump 7');
  expect([await holds('--show-managed-fields'), await holds('')]).toEqual([true, false]);
});

it("keeps a client's warning before its YAML", async () => {
  const warning = 'Warning: v1 Pump is deprecated\n';
  const text = await small(warning + yaml({ items: ROWS }), { command: 'kubectl get pumps -o yaml' });
  expect([text.startsWith(warning), dataOf(text.slice(warning.length))]).toEqual([true, { items: ROWS }]);
});

describe('a page that was fetched', () => {
  it.each([
    ['', { command: 'curl -sL https://acme.test/pumps.html' }],
    ['HTTP/2 200\r\ncontent-type: text/html\r\n\r\n', { command: 'curl -si https://acme.test/' }],
    ['', { url: 'https://acme.test/' }],
    ['Contents of https://acme.test/:\n', { tool: 'fetch', input: { url: 'https://acme.test/' } }],
  ])('becomes Markdown after %j for %j', async (words, facts) => {
    const text = await small(words + page(), facts);
    expect(text.startsWith(`${words}# Pumps\n`)).toBe(true);
    expect(text).toContain('Pump 19 moves water [uphill]');
    expect(await pruner.expand(handleIn(text))).toBe(page());
  });
});

describe('a log that was served', () => {
  it.each([
    { command: 'kubectl logs web -n shop' },
    { command: 'docker logs web 2>&1 | tail -100' },
    { command: 'gh run view 7 --log' },
    { command: 'gh api repos/acme/kiln/actions/jobs/7/logs' },
    { command: 'curl -s https://ci.acme.test/job/kiln/7/consoleText' },
    { command: 'curl -s https://gitlab.com/api/v4/projects/1/jobs/7/trace' },
    { tool: 'get_job_logs', input: { job_id: 7 } },
  ])('has its repeats said once: %j', async (facts) => {
    const text = await small(log(), facts);
    expect(text).toMatch(/waiting for database 0\n.*49 more times.*\n.*ERROR pump 0 is dry\n_pruned: folded; /);
    expect(await pruner.expand(handleIn(text))).toBe(log());
  });

  it('loses lines only to a budget, and then not its failure', async () => {
    const lines = Array.from({ length: 2000 }, (_, n) => (n === 900 ? 'ERROR disk full' : `INFO order ${n} sent`)).join(
      '\n',
    );
    const facts = { command: 'kubectl logs web' };
    expect(await small(lines, facts)).toBe(lines);
    const text = await small(lines, { ...facts, maxTokens: 500 });
    expect([countTokens(text) <= 500, text]).toEqual([true, expect.stringContaining('ERROR disk full')]);
  });
});

describe('what a command printed', () => {
  const printed = async (command, output = indented(SERIALS)) => small(output, { command });

  it.each(['', ' | jq .', ' 2>&1 | python3 -m json.tool'])("gets the URL's rule with %j", async (rest) => {
    expect(dataOf(await printed(`curl -s ${URL}${rest}`))).toEqual(ROWS);
  });

  it.each([
    `curl -s ${URL} | jq 'map(select(.id))'`,
    `for n in 1; do curl -s ${URL}; done`,
    `curl -s ${URL} | jq .data.value`,
    `aws ec2 describe-tags --query 'Tags[].[Key,Value]'`,
    'gh pr list --json id,name,serial',
    `gh api ${URL} --jq .items`,
    'aws iot list-things --query things',
  ])('is folded and never cut: %s', async (command) => {
    const text = await printed(command);
    expect([dataOf(text), JSON.parse(text)._pruned]).toEqual([SERIALS, expect.stringMatching(/^folded; /)]);
  });

  it('is folded answer by answer, between its labels', async () => {
    const json = JSON.stringify(SERIALS);
    const text = await printed(
      `for n in 1 2; do echo "== $n"; curl -s ${URL}?page=$n; done`,
      `== 1\n${json}== 2\n${json}`,
    );
    const [, ...answers] = text.split(/== \d\n/);
    expect([text.length < json.length * 2, answers.map(dataOf)]).toEqual([true, [SERIALS, SERIALS]]);
  });

  it('is folded answer by answer, with nothing between them too', async () => {
    const text = await printed(`curl -s ${URL}; curl -s ${URL}`, JSON.stringify(SERIALS).repeat(2));
    const half = text.slice(0, text.length / 2);
    expect([text, dataOf(half), half]).toEqual([half.repeat(2), SERIALS, expect.stringContaining('_rows')]);
  });

  it('is cut where one call prints its pages with nothing between them', async () => {
    const text = await printed(`gh api --paginate ${URL}`, JSON.stringify(SERIALS).repeat(2));
    expect([text.split('"pump 39"').length, text.includes(SERIALS[39].serial)]).toEqual([3, false]);
  });

  it.each([`-G -d period=24h`, '--url-query period=24h'])('gets the rule for a query given by %s', async (flags) => {
    expect(await printed(`curl -s ${flags} ${URL}`)).toContain(SERIALS[3].serial);
  });

  it.each(['--url-query +fields=id,serial', `--url-query page=1 -X GET --json '{"fields":["id","serial"]}'`])(
    'keeps the fields that %s asks for',
    async (flags) => {
      expect(dataOf(await printed(`curl -s ${flags} ${URL}`))).toEqual(SERIALS);
    },
  );

  it.each([
    [`curl -si ${URL}`, `HTTP/2 206\r\n\r\n${indented(SERIALS)}`],
    [`curl -s -w '\\n%{http_code}' ${URL}`, `${indented(SERIALS)}\n422`],
    [`curl -s -w '\\n%{http_code}' https://acme.test/`, `${page()}\n404`],
    [`curl -s -H 'Prunewire-Level: off' ${URL} | jq .`, indented(SERIALS)],
  ])('stays whole for %s', async (command, output) => expect(await printed(command, output)).toBe(output));

  it('is cut where -w shows a success', async () => {
    const text = await printed(`curl -s -w '\\n%{http_code} %{time_total}' ${URL}`, `${indented(SERIALS)}\n200 0.404`);
    expect(text.split('\n').map((line, at) => (at === 0 ? dataOf(line) : line))).toEqual([ROWS, '200 0.404']);
  });

  it('meets Prunewire-Max-Tokens', async () => {
    const text = await printed(`curl -s -H 'Prunewire-Max-Tokens: 500' ${URL}`, indented(pumps(300)));
    expect(countTokens(text)).toBeLessThanOrEqual(500);
  });
});

it('lets jq read a document that holds half of an emoji', async () => {
  const text = await small(`{"count":30,"note":"\\ud83d \\\\ud83d \\ud83d\\ude00","items":${JSON_TEXT}}`, SQL);
  expect(await pruner.expand(handleIn(text), { jq: '[.count, .note]' })).toBe('[30,"\ufffd \\\\ud83d 😀"]');
});

it('is the same through mcp wrap', async () => {
  const client = wrapScript({ 'tools/call execute_sql': textResult(`Rows:\n${repr(ROWS)}`) });
  const [words, json] = (await client.call('execute_sql', {})).content[0].text.split('\n');
  expect([words, dataOf(json)]).toEqual(['Rows:', ROWS]);
});
