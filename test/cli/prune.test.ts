import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { acmeRules, ORDERS, TEXT } from '../support/acme.js';
import { folderWith, prunewire } from '../support/cli.js';

const prune = (args, input, env) => prunewire(['prune', ...acmeRules(), ...args], { input, env });
const LEAN = '{"items":[{"id":1},{"id":2}],"next":null,"_pruned":"fields omitted"}';

describe.concurrent('prune', () => {
  it('prunes stdin at lean, with a marker that points nowhere', async () => {
    expect(await prune(['--url', `https://${ORDERS}`], `${TEXT}\n`)).toMatchObject({
      code: 0,
      stdout: `${LEAN}\n`,
      stderr: '',
    });
  });

  it("prunes a file, whatever the proxy's level is set to", async () => {
    const file = join(folderWith({ 'a.json': TEXT }), 'a.json');
    expect((await prune(['--url', ORDERS, file], '', { PRUNEWIRE_LEVEL: 'off' })).stdout).toBe(LEAN);
  });

  it('takes a level and a method', async () => {
    const { stdout } = await prune(['--url', 'api.acme.test/v1/search', '--method', 'post', '--level', 'safe'], TEXT);
    expect(JSON.parse(stdout).items[0]).toEqual({ id: 1, note: 'note 1' });
  });

  it('tries the shapes of an API that is named, and only then', async () => {
    const input = JSON.stringify({ url: 'https://api.github.com/repos/o/r/issues/1', node_id: 'n'.repeat(99) });
    expect((await prune([], input)).stdout).toBe(input);
    expect((await prune(['--api', 'GitHub'], input)).stdout).not.toContain('node_id');
    expect(await prune(['--api', 'hub'], input)).toMatchObject({ code: 2, stderr: expect.stringContaining('no pack') });
  });

  it('knows a document by its shape', async () => {
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { uid: 'u', resourceVersion: '1', managedFields: ['m'.repeat(99)] },
    };
    expect(JSON.parse((await prune(['--level', 'safe'], JSON.stringify(pod))).stdout).metadata).toEqual({
      uid: 'u',
      resourceVersion: '1',
    });
  });

  it('joins the fallback to a rule that asks for it, and reports its edits', async () => {
    const rules = folderWith({
      'b.yaml':
        'version: 1\nname: b\nhosts: b.test\nrules: {id: a, fallback: true, limit: {items: 1}, rename: {items.n: number}}',
    });
    const input = JSON.stringify({
      items: [
        { n: 1, gone: null },
        { n: 2, text: 't'.repeat(99) },
      ],
    });
    expect(JSON.parse((await prune(['--rules', rules, '--url', 'b.test'], input)).stdout)).toEqual({
      items: [{ number: 1 }],
      _pruned: 'fields omitted; last 1 of 2 items omitted from items; renamed n to number',
    });
  });

  it('meets a budget by a real count', async () => {
    const items = Array.from({ length: 300 }, (_, id) => ({ id, title: `Title number ${id}` }));
    const { stdout, code } = await prune(['--max-tokens', '500'], JSON.stringify(items));
    expect([code, countTokens(stdout) <= 500, countTokens(stdout) > 480]).toEqual([0, true, true]);
    expect(JSON.parse(stdout)[0]._pruned).toBe(`last ${300 - JSON.parse(stdout).length} of 300 items omitted`);
  });

  it('says so when no output can meet the budget', async () => {
    expect(await prune(['--max-tokens', '2'], TEXT)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('over 2 tokens'),
    });
  });

  it('only minifies what has no rule, and says nothing of it', async () => {
    expect(await prune([], '{ "id": 1 }')).toMatchObject({ code: 0, stdout: '{"id":1}', stderr: '' });
  });

  it.each([
    ['invalid-json', [], Buffer.from(TEXT.slice(0, -1)), {}],
    ['invalid-json', ['--level', 'safe', '--url', 'other.test'], Buffer.from('<html>'), {}],
    ['invalid-utf8', [], Buffer.from('{"a":"\xe9"}', 'latin1'), {}],
    ['too-large', [], Buffer.from(`"${'a'.repeat(300_000)}"`), { PRUNEWIRE_MAX_BODY: '100KB' }],
  ])('writes %s input out unchanged, says why, and fails', async (reason, args, input, env) => {
    expect(await prune(args, input, env)).toMatchObject({
      code: 1,
      bytes: input,
      stderr: expect.stringContaining(reason),
    });
  });

  it('names a missing file in one line', async () => {
    expect(await prune(['missing.json'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^prunewire: .*missing\.json.*\n$/),
    });
  });
});
