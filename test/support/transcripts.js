// Writes conversations as the agents save them. test/agents/replay.test.ts has files from the real ones.
import { randomUUID } from 'node:crypto';
import { folderWith, prunewire } from './cli.js';

export const jsonl = (...entries) =>
  entries
    .flat(Number.POSITIVE_INFINITY)
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join('');
export const block = (text) => ({ type: 'text', text });

const entry = (type, content, further) => ({ type, uuid: randomUUID(), message: { role: type, content }, ...further });

/** Claude Code's entries. */
export const user = (text) => entry('user', text);
export const says = (text) => entry('assistant', [block(text)]);
export const calls = (name, input, content, { failed = false, toolUseResult } = {}) => [
  entry('assistant', [{ type: 'tool_use', id: 'toolu_1', name, input }]),
  entry('user', [{ type: 'tool_result', tool_use_id: 'toolu_1', content, is_error: failed }], { toolUseResult }),
];
export const mcp = (name, text, input = {}) => calls(`mcp__shop__${name}`, input, [block(text)]);
export const runs = (command, stdout) =>
  calls('Bash', { command }, stdout.trim(), { toolUseResult: { stdout, stderr: '' } });

export const SHOP = `
version: 1
name: shop
hosts: api.shop.test
rules:
  - { id: orders, level: lean, match: { tool: list_orders, path: /orders }, drop: [audit, links] }
`;

export const orders = (count, further = () => ({})) =>
  JSON.stringify(
    Array.from({ length: count }, (_, n) => ({
      id: 7000 + n,
      page: `https://shop.test/orders/${7000 + n}/view-the-whole-order`,
      item: `widget ${n}`,
      audit: {
        trace: `tr${n}x9f3k`,
        stamp: 88_000 + n,
        shade: `pink_shade_${'abcdefgh'[n % 8]}`,
        mode: 'default',
        ...further(n),
      },
      links: { label: `https://cdn.shop.test/labels/5f3a9c${n}e/print` },
    })),
    null,
    2,
  );

/** Runs `replay` on a folder of these files, with the shop's pack and any further ones. */
export const replay = (files, flags = [], { packs, ...options } = {}) =>
  prunewire(['replay', '--rules', folderWith({ 'shop.yaml': SHOP, ...packs }), ...flags, folderWith(files)], options);

/** The report on one conversation. */
export const reportOn = async (...entries) =>
  JSON.parse((await replay({ 'talk.jsonl': jsonl(entries) }, ['--json'])).stdout);
