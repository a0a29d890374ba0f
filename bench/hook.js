// What the hook does for the model in the real agents, and the time that it adds to a step, beside that of `node -e 0`.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { countTokens } from '../dist/text/tokens.js';
import { newUser, shell } from '../test/agents/support/agents.js';
import { startApi, TEXTS } from '../test/agents/support/api.js';
import { isIsolated, runIsolated } from '../test/agents/support/isolate.js';
import { cleanUp } from '../test/support/cli.js';
import { atMost, median, printMachine, printTable, rounded } from './support/figures.js';
import { readFlags } from './support/flags.js';
import { timeKinds } from './support/kinds.js';

const flags = readFlags({
  parts: [
    ['kinds', 'claude', 'opencode', 'copilot', 'pi'],
    'The hook alone on each kind of output, and the agents to run',
  ],
  against: ['', 'Another checkout, built, whose hook is timed beside this one on what is left alone'],
  rounds: [3, 'Conversations with the hook, and as many without, in turn'],
  steps: [10, 'Timed steps of each kind in a conversation'],
  list: ['', "A file with a list of pull requests in GitHub's form, instead of an invented one"],
});
if (!isIsolated()) {
  runIsolated([process.execPath, ...process.argv.slice(1)]);
  process.exit();
}
process.on('exit', cleanUp);

const list = flags.list ? `${JSON.stringify(JSON.parse(readFileSync(flags.list, 'utf8')), null, 2)}\n` : TEXTS.pulls;
const titles = JSON.parse(list).map(({ title }) => JSON.stringify(title));
const api = await startApi({ '/repos/acme/widgets/pulls': list, '/repos/acme/widgets/issues/1': TEXTS.issue });
/** `mostByProcess` is for Copilot, which starts a process for each event. */
const TIMED = [
  { kind: 'alone', title: 'A command that is left alone', command: 'echo done', most: 1, mostByProcess: 1.5 },
  {
    kind: 'list',
    title: `A list of ${Math.round(Buffer.byteLength(list) / 1000)} KB`,
    command: `curl -s ${api.pulls}`,
    most: 3,
    mostByProcess: 4,
  },
];
const timedSteps = TIMED.flatMap(({ kind, command }) =>
  Array.from({ length: flags.steps }, (_, n) => [`${kind}${n}`, command]),
);
// Each command differs a little, since opencode stops a model that repeats itself.
const steps = Object.fromEntries(
  [['issue', `curl -s ${api.issue}`], ...timedSteps].map(([name, command], at) => [
    name,
    shell(command + ' '.repeat(at)),
  ]),
);

function timeNode() {
  const began = performance.now();
  // With no variables, since one such as NODE_EXTRA_CA_CERTS slows Node's start, which would flatter us.
  spawnSync(process.execPath, ['-e', '0'], { env: {} });
  return performance.now() - began;
}

printMachine();
if (flags.parts.includes('kinds')) await timeKinds(flags.against, flags.rounds * flags.steps);
for (const agent of flags.parts.filter((name) => name !== 'kinds')) {
  const users = { without: newUser(), with: newUser() };
  await users.with.prunewire('setup', agent);
  const talks = { without: [], with: [] };
  const nodeTimes = [];
  for (let round = 0; round < flags.rounds; round++) {
    for (const [side, user] of Object.entries(users)) {
      talks[side].push(await user.talk(agent, steps));
      nodeTimes.push(...Array.from({ length: flags.steps }, timeNode));
    }
  }

  const described = (text) =>
    `${countTokens(text)} tokens, ${titles.filter((title) => text.includes(title)).length} titles`;
  const [[{ received: without }], [{ received: hooked }]] = [talks.without, talks.with];
  printTable(`${agent}: what the model receives`, [
    ['', 'Printed', 'Without', 'With the hook'],
    ['The list', ...[list, without.list0, hooked.list0].map(described)],
    ['One issue', ...[TEXTS.issue, without.issue, hooked.issue].map((text) => `${countTokens(text)} tokens`)],
  ]);

  const node = median(nodeTimes);
  const rows = TIMED.map(({ kind, title, most, mostByProcess }) => {
    const [before, after] = [talks.without, talks.with].map((side) =>
      median(
        side.flatMap(({ took }) => Object.entries(took).flatMap(([name, ms]) => (name.startsWith(kind) ? ms : []))),
      ),
    );
    return [
      title,
      rounded(before),
      rounded(after),
      ...atMost((after - before) / node, agent === 'copilot' ? mostByProcess : most),
    ];
  });
  printTable(`${agent}: median ms from the model's call to its result; node -e 0 takes ${rounded(node)} ms`, [
    ['', 'Without', 'With', 'Added / node', 'Target', ''],
    ...rows,
  ]);
}
