import { afterAll, beforeAll, beforeEach } from 'vitest';
import { folderWith, serve } from './cli.js';
import { PICTURES } from './mcp-samples.js';
import { json, startUpstream } from './upstream.js';

export const HOST = 'api.acme.test';
export const ORDERS = `${HOST}/v1/orders`;

export const PACK = `
version: 1
name: acme
hosts: [${HOST}]
links: [next]
rules:
  - id: noise
    drop: ["**.noise"]
  - id: orders
    level: lean
    match: { path: /v1/orders }
    keep: [next, items.id]
  - id: search
    level: lean
    match: { method: POST, path: /v1/search }
    keep: [items.id]
`;

export const DOCUMENT = { items: [1, 2].map((id) => ({ id, note: `note ${id}`, noise: 'n'.repeat(300) })), next: null };
export const TEXT = JSON.stringify(DOCUMENT);

export const acmeRules = () => ['--rules', folderWith({ 'acme.yaml': PACK })];

/** The flags for a rule that cuts pictures from any JSON, for tests that only need something to be cut. */
export const pictureRules = () => ['--rules', folderWith({ 'any.yaml': `version: 1\nname: any\nrules: ${PICTURES}` })];

/** An upstream, and `serve` in front of it with the pack above, for the tests of the enclosing suite. */
export function useAcme(args = [], options = {}) {
  const world = {};
  beforeAll(async () => {
    world.upstream = await startUpstream();
    world.proxy = await serve([...acmeRules(), ...world.upstream.flags, ...args], options);
  });
  beforeEach(() => {
    world.upstream.handle = json(TEXT);
    world.upstream.seen.length = 0;
  });
  afterAll(() => {
    world.proxy?.child.kill('SIGKILL');
    world.upstream.close();
  });
  return world;
}
