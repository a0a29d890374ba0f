// The time that the hook's process takes to answer for each kind of output, with no agent around it.
import { join } from 'node:path';
import { BIN, folderWith } from '../../test/support/cli.js';
import { connectTo } from '../../test/support/mcp-client.js';
import { indented, log, page, pumps, repr, yaml } from '../../test/support/results.js';
import { atMost, median, printTable, rounded } from './figures.js';

/** Within Claude Code's cap, so that no budget acts. */
const BYTES = 25_000;
const WARM_UP = 20;

/** What `write` makes of as many items as fill BYTES. */
const filled = (write) => write(Math.round((100 * BYTES) / write(100).length));

const printed = (command, stdout) => ['Bash', { command }, JSON.stringify({ stdout })];
const returned = (tool, text) => [`mcp__acme__${tool}`, {}, JSON.stringify([{ type: 'text', text }])];

const JSON_TEXT = filled((count) => JSON.stringify(pumps(count)));
const PROSE = 'The pump moves water uphill, and then rests.\n'.repeat(BYTES / 45);
const KINDS = {
  JSON: printed('curl -s https://api.acme.test/pumps', JSON_TEXT),
  'JSON through jq': printed('curl -s https://api.acme.test/pumps | jq .items', JSON_TEXT),
  'JSON in prose': returned('query', `Found these:\n${JSON_TEXT}\nThat is all.`),
  'JSON in a string': returned('query', JSON.stringify(`Found these:\n${JSON_TEXT}\nThat is all.`)),
  Python: returned(
    'query',
    filled((count) => repr(pumps(count))),
  ),
  YAML: printed(
    'kubectl get pumps -o yaml',
    filled((count) => yaml({ items: pumps(count) })),
  ),
  HTML: printed('curl -s https://acme.test/', filled(page)),
  'A log': printed('kubectl logs web', filled(log)),
};
const LEFT_ALONE = {
  'A command': printed('npm test 2>&1 | tail -500', PROSE),
  'A file': returned(
    'read_file',
    filled((count) => indented(pumps(count))),
  ),
  "A tool's prose": returned('search', PROSE),
};

/** Gives a function that times one event, and checks whether its output was changed. */
async function startHook(bin) {
  const home = folderWith();
  const env = { HOME: home, CLAUDE_CONFIG_DIR: '', PRUNEWIRE_HOME: home };
  const { call, close } = await connectTo([bin, 'hook', 'claude'], { env, cwd: home });
  const time = async ([tool_name, input, tool_response], changes) => {
    const event = {
      hook_event_name: 'PostToolUse',
      tool_name,
      tool_input: JSON.stringify(input),
      tool_response,
      cwd: home,
    };
    const began = performance.now();
    const { text } = await call('event', event);
    const took = performance.now() - began;
    if (text.includes('updatedToolOutput') !== changes)
      throw new Error(`Unexpected answer for ${tool_name}: ${text.slice(0, 200)}`);
    return took;
  };
  return { time, close };
}

/** The median time of each task. They take turns, so that a busy machine slows them alike. */
async function medians(tasks, count) {
  const times = tasks.map(() => []);
  for (let round = 0; round < WARM_UP + count; round++) {
    for (const [at, task] of tasks.entries()) times[at].push(await task());
  }
  return times.map((each) => median(each.slice(WARM_UP)));
}

export async function timeKinds(against, count) {
  const hook = await startHook(BIN);
  const kinds = await medians(
    Object.values(KINDS).map((event) => () => hook.time(event, true)),
    count,
  );
  printTable(`The hook alone: median ms for ${BYTES / 1000} KB`, [
    ['', 'ms', 'Over JSON', 'Target', ''],
    ...Object.keys(KINDS).map((name, at) => [name, rounded(kinds[at], 2), ...atMost(kinds[at] / kinds[0], 2)]),
  ]);
  if (against) {
    const other = await startHook(join(against, 'bin', 'prunewire.js'));
    const rows = [];
    for (const [name, event] of Object.entries(LEFT_ALONE)) {
      const [ours, theirs] = await medians(
        [hook, other].map(
          ({ time }) =>
            () =>
              time(event, false),
        ),
        count,
      );
      rows.push([name, rounded(ours, 2), rounded(theirs, 2), ...atMost(ours / theirs, 1)]);
    }
    printTable('Left alone: median ms', [['', 'Here', against, 'Ratio', 'Target', ''], ...rows]);
    await other.close();
  }
  await hook.close();
}
