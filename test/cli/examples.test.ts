import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith, prunewire } from '../support/cli.js';

const packWith = (...examples) => `version: 1
name: acme
hosts: api.acme.test
rules:
  - { id: orders, level: lean, match: { path: /orders, tool: orders }, drop: [note, owner.phone], dropDefault: { gift: false } }
examples:
${examples.map((example) => `  - ${example}`).join('\n')}`;
const BODY = 'body: [{ id: 1.0, note: a, gift: false, owner: { name: a, phone: b } }, { id: 2, gift: true }]';
const at = (expectation, source = 'url: "https://api.acme.test/orders"') => `{ ${source}, ${BODY}, ${expectation} }`;

function test(...examples) {
  return prunewire(['rules', 'test', join(folderWith({ 'acme.yaml': packWith(...examples) }), 'acme.yaml')]);
}

describe('rules test', () => {
  it('passes examples that hold, however short, from a URL, a tool or a command', async () => {
    const holds = 'lean: { rule: acme/orders, keeps: [id, owner: name], cuts: note }, safe: { keeps: note }';
    const { code, stdout } = await test(
      at(holds),
      at(holds, 'tool: orders'),
      at(holds, 'command: "curl -s https://api.acme.test/orders"'),
      at('lean: { keeps: note }', 'tool: orders, input: { fields: [note] }'),
      `{ tool: orders, body: '{"note": 1, "id": 2}', lean: { cuts: note } }`,
    );
    expect([stdout, code]).toEqual([expect.stringMatching(/^ok .*acme.yaml \(5 examples\)\n.*none failed/), 0]);
  });

  it.each([
    [at('lean: { keeps: note }'), 'at lean, note must stay, but is cut; acme/orders acts'],
    [at('lean: { keeps: owner }'), 'owner must stay, but is cut in part'],
    [at('lean: { cuts: gift }'), 'gift must go, but stays'],
    [at('lean: { cuts: nots }'), 'nots is not in the body'],
    [at('safe: { cuts: note }'), 'at safe, note must go, but stays; no rule acts'],
    [at('lean: { rule: acme/other }'), 'acme/other was expected, but acme/orders acts'],
    ['{ tool: orders, body: "{", lean: { cuts: note } }', 'its body cannot be read'],
  ])('fails %s', async (example, fault) => {
    const { code, stdout } = await test(at('lean: { cuts: note }'), example);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^FAIL .*acme.yaml examples\[1\].*1 failed/s)]);
    expect(stdout).toContain(fault);
  });

  it.each([
    [at('about: idle'), 'say what must stay and go'],
    [at('lean: {}'), 'give `keeps`, `cuts` or `rule`'],
    [at('lean: { cuts: note }', 'url: /orders'), 'write a whole URL'],
  ])('refuses %s', async (example, message) => {
    expect(await test(example)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  it("runs a built-in pack's examples without the user's changes to it", async () => {
    const mine = 'version: 1\nname: github\nrules: { id: issues, disabled: true }';
    const { code, stdout } = await prunewire(['rules', 'test', 'github', '--rules', folderWith({ 'a.yaml': mine })]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/and [1-9]\d* built in: none failed/)]);
  });

  it('refuses to pass what has no examples', async () => {
    for (const name of ['nowhere', folderWith()]) expect((await prunewire(['rules', 'test', name])).code).toBe(2);
  });
});
