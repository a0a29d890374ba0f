// What needs no framework. test/real/frameworks.test.ts runs the real ones.
import { afterAll, describe, expect, it, vi } from 'vitest';
import { listOrders } from '../../examples/shop.js';
import { pruneAiSdkTools, pruneOpenAIAgentsTools } from '../../src/frameworks.ts';
import { createPruner } from '../../src/index.ts';

const pruner = await createPruner();
afterAll(() => pruner.close());
const orders = await listOrders({ customer: 'Ada' });
const { text: small } = await pruner.prune(orders);
const [, handle] = /expand handle: ([\w-]+)/.exec(small);
const result = { toolCallId: 'c1', input: { customer: 'Ada' }, output: orders };

describe('checkWrite', () => {
  it('refuses a cut result, or a part of one, and names the way to the original', async () => {
    const refusal = await pruner.checkWrite({ body: small }, { expandName: 'more' });
    expect(refusal).toContain('Get the original with more');
    expect(refusal).toContain(handle);
    expect(refusal).not.toContain('shell');
    expect(await pruner.checkWrite({ id: 1030, status: 'packed', total: 107 })).toContain(handle);
  });

  it('lets an original and an ordinary call pass', async () => {
    for (const input of [{ orders }, { customer: 'Ada' }, 'Ada', undefined]) {
      expect(await pruner.checkWrite(input)).toBeUndefined();
    }
  });
});

describe("an application's tools", () => {
  it('are cut once for each call, with their name and input as facts', async () => {
    const prune = vi.fn(pruner.prune);
    const { list } = pruneAiSdkTools({ list: {} }, { ...pruner, prune });
    const outputs = await Promise.all([result, structuredClone(result)].map(list.toModelOutput));
    expect(outputs).toEqual(Array(2).fill({ type: 'text', value: small }));
    expect(prune.mock.calls).toEqual([[orders, { tool: 'list', input: result.input, expandName: 'expand' }]]);
  });

  it('keep their own expand, and markers name ours', async () => {
    const tools = pruneAiSdkTools({ expand: { execute: () => 'theirs' } }, pruner);
    expect(await tools.expand.execute({})).toBe('theirs');
    expect((await tools.expand.toModelOutput(result)).value).toContain(`prunewire_expand handle: ${handle}`);
    expect(await tools.prunewire_expand.execute({ handle })).toBe(JSON.stringify(orders));
  });

  it('work as before when the pruner fails', async () => {
    const fail = () => Promise.reject(new Error('broken'));
    const broken = { ...pruner, prune: fail, checkWrite: fail };
    const { list } = pruneAiSdkTools({ list: { execute: () => orders } }, broken);
    expect(await list.execute({})).toBe(orders);
    expect(await list.toModelOutput(result)).toEqual({ type: 'json', value: orders });

    const [{ inputGuardrails, outputGuardrails }] = pruneOpenAIAgentsTools(
      [{ type: 'function', name: 'list' }],
      broken,
    );
    const data = { context: {}, agent: {}, toolCall: { arguments: '{}' }, output: orders };
    for (const { run } of [...inputGuardrails, ...outputGuardrails]) {
      expect(await run(data)).toEqual({ behavior: { type: 'allow' } });
    }
  });

  it("are left whole where they failed, or are a provider's", async () => {
    const search = { type: 'provider' };
    const toModelOutput = ({ output }) => ({ type: 'content', value: output.content });
    const tools = pruneAiSdkTools({ search, list: { toModelOutput } }, pruner);
    const output = { isError: true, content: [{ type: 'text', text: JSON.stringify(orders) }] };
    expect((await tools.list.toModelOutput({ ...result, output })).value).toEqual(output.content);
    expect(tools.search).toBe(search);
  });

  it('need a pruner, and not the promise of one', () => {
    expect(() => pruneAiSdkTools({}, Promise.resolve(pruner))).toThrow('await createPruner()');
  });
});
