import { expect, it } from 'vitest';
import { newUser, shell } from './support/agents.js';
import { startApi } from './support/api.js';

const api = await startApi();

it("Claude Code's sandbox refuses under run just what it refuses without", async () => {
  // The name is allowed, but it resolves to this machine.
  const sandbox = { enabled: true, failIfUnavailable: true, network: { allowedDomains: ['api.acme.test'] } };
  const steps = {
    name: shell(`curl -sS ${api.orders}; true`),
    tunnel: shell(`curl -sS --proxytunnel ${api.orders}; true`),
    address: shell(`curl -s --noproxy '' ${api.orders.replace('api.acme.test', '127.0.0.1')}; true`),
  };
  const receivedUnder = async (run) =>
    (await newUser({ '.claude/settings.json': JSON.stringify({ sandbox }) }).talk('claude', steps, { run })).received;
  const alone = await receivedUnder(undefined);
  expect(Object.values(alone)).toEqual(Array(3).fill(expect.stringContaining('deny network-outbound')));
  for (const run of [[], ['--level', 'safe']]) expect(await receivedUnder(run)).toEqual(alone);
});
