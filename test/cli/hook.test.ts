// The hook's process, spoken to as the agents speak to it. test/agents/ has the real agents.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { startPlugin } from '../../src/cli/opencode-plugin.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { ISSUE, PULLS, TEXTS } from '../agents/support/api.js';
import { BIN, execute, folderWith, prunewire } from '../support/cli.js';
import { listed, startDashboard } from '../support/dashboard.js';
import { connectTo, handleIn } from '../support/mcp-client.js';
import { indented, log, page, pumps, yaml } from '../support/results.js';

const CURL = 'curl -s https://api.github.com/repos/acme/widgets';
const closers = [];
afterAll(() => Promise.all(closers.map((close) => close())));

async function claudeHook({ flags = [], files = {}, home = folderWith(files) } = {}) {
  const env = { HOME: home, CLAUDE_CONFIG_DIR: '', PRUNEWIRE_HOME: home };
  const { client, close } = await connectTo([BIN, 'hook', 'claude', ...flags], { env, cwd: home });
  closers.push(close);
  const send = async (hook_event_name, tool_name, input, tool_response = '') => {
    const event = { hook_event_name, tool_name, tool_input: JSON.stringify(input), tool_response };
    const { content } = await client.callTool({
      name: 'event',
      arguments: { ...event, cwd: home, transcript_path: join(home, 'talk.jsonl') },
    });
    return JSON.parse(content[0].text);
  };
  const after = async (...event) => (await send('PostToolUse', ...event)).hookSpecificOutput?.updatedToolOutput;
  return {
    home,
    send,
    refusal: async (tool, input) =>
      (await send('PreToolUse', tool, input)).hookSpecificOutput?.permissionDecisionReason,
    printed: async (command, stdout, further) =>
      (await after('Bash', { command }, JSON.stringify({ stdout, ...further })))?.stdout,
    result: (tool, response, args = {}) =>
      after(`mcp__forge__${tool}`, args, typeof response === 'string' ? response : JSON.stringify(response)),
    expand: async (handle) => (await client.callTool({ name: 'expand', arguments: { handle } })).content[0].text,
  };
}

const block = (text) => ({ type: 'text', text });
const hook = await claudeHook();
const CUT = await hook.printed(`${CURL}/issues/1`, TEXTS.issue);
/** The same cut under any handle, since a handle depends on the source too. */
const CUT_BLOCK = block(expect.stringContaining(CUT.slice(0, CUT.indexOf(handleIn(CUT)))));

describe("a command's output", () => {
  const head = (status, further = '') => `HTTP/2 ${status}\r\ncontent-type: application/json\r\n${further}\r\n`;

  it('is cut between the headers and the text that curl prints around it', async () => {
    const before = `HTTP/1.1 200 Connection established\r\n\r\n${head(301)}${head(200)}`;
    const output = await hook.printed(
      `${CURL}/issues/1 -iL -w '\\n%{http_code}'`,
      `${before}${TEXTS.issue.trim()}\n200`,
    );
    expect(output.replace(handleIn(output), handleIn(CUT))).toBe(`${before}${CUT}\n200`);
  });

  it('is cut before the words that the line prints after it', async () => {
    const output = await hook.printed(`${CURL}/issues/1; echo "exit: $?"`, `${TEXTS.issue.trim()}exit: 0`);
    expect(output.replace(handleIn(output), handleIn(CUT))).toBe(`${CUT}exit: 0`);
  });

  it.each([
    ['echo "== Issue =="', '== Issue ==\n'],
    ['echo; printf "One\\nTwo\\n"', '\nOne\nTwo\n'],
    ['cd x && echo Issue', `Issue\n${head(200)}`],
  ])('is cut after the words that the line prints before it: %s', async (label, before) => {
    const output = await hook.printed(`${label}; ${CURL}/issues/1`, before + TEXTS.issue);
    expect(output.replace(handleIn(output), handleIn(CUT))).toBe(before + CUT);
  });

  it("is cut with curl's meter in the middle of a number, and its original has none", async () => {
    const row = '\r100  234k  100  234k    0     0  8111k      0 --:--:-- --:--:-- --:--:--  8370';
    const at = TEXTS.issue.indexOf(ISSUE.id) + 3;
    const heading = '  % Total    % Received % Xferd  Average Speed\n       Dload  Upload\n';
    const output = `${heading}${row}${TEXTS.issue.slice(0, at)}${row}${TEXTS.issue.slice(at, at + 2)}${row}\n${TEXTS.issue.slice(at + 2)}`;
    expect(await hook.printed(`${CURL}/issues/1`, output)).toBe(CUT);
    expect(await hook.expand(handleIn(CUT))).toBe(TEXTS.issue);
  });

  it.each([
    `${CURL}/issues/1?fields=timeline_url`,
    `${CURL}/issues/1 -G -d fields=timeline_url`,
    `${CURL}/issues/1 -H 'Prunewire-Fields: timeline_url'`,
  ])('keeps a field that the request asks for: %s', async (line) => {
    expect(CUT).not.toContain(ISSUE.timeline_url);
    expect(JSON.parse(await hook.printed(line, TEXTS.issue)).timeline_url).toBe(ISSUE.timeline_url);
  });

  it.each([
    ['asked for whole', `${CURL}/issues/1 -H 'prunewire-level: OFF'`, TEXTS.issue],
    ['an original', `curl http://127.0.0.1:8787/_prunewire/o/${handleIn(CUT)}`, TEXTS.issue],
    ['already cut', `${CURL}/issues/1`, CUT],
    ['a file by its URL', 'curl https://files.acme.test/issue.json', TEXTS.issue],
    ['a file by its pack', `${CURL}/git/blobs/0a1b`, TEXTS.issue],
    ['a file by its Accept', `${CURL}/contents/issue -H 'Accept: application/vnd.github.raw+json'`, TEXTS.issue],
    ['an attachment', `${CURL}/issues/1 -i`, head(200, 'content-disposition: attachment\r\n') + TEXTS.issue],
    ['a failure', `${CURL}/issues/1 -i`, head(422) + TEXTS.issue],
    ['a text that holds JSON', `${CURL}/issues/1`, `An example:\n${TEXTS.issue}`],
    ['a text that holds JSON, after a cd', `cd x; ${CURL}/issues/1`, `An example:\n${TEXTS.issue}`],
    ['a text that holds JSON, after a label', `echo A; ${CURL}/issues/1`, `A\nAn example:\n${TEXTS.issue}`],
    ['JSON that breaks off', `${CURL}/issues/1`, TEXTS.issue.slice(0, -10)],
  ])('is left alone if it is %s', async (_, line, output) => expect(await hook.printed(line, output)).toBeUndefined());

  it('is left alone, with a warning, if the saved whole cannot be read', async () => {
    const response = JSON.stringify({ stdout: TEXTS.issue, persistedOutputPath: join(hook.home, 'gone') });
    expect(await hook.send('PostToolUse', 'Bash', { command: `${CURL}/pulls` }, response)).toEqual({});
    expect((await hook.send('PreToolUse', 'Bash', { command: 'ls' })).systemMessage).toContain('left as it was');
  });

  it('is left alone if its original cannot be stored', async () => {
    const failing = await claudeHook({ files: { originals: 'a file in place of the folder' } });
    expect(await failing.printed(`${CURL}/issues/1`, TEXTS.issue)).toBeUndefined();
  });

  it('is counted but not changed in a dry run, which refuses nothing', async () => {
    const dry = await claudeHook({ flags: ['--dry-run'] });
    expect([
      await dry.printed(`${CURL}/issues/1`, TEXTS.issue),
      await dry.refusal('mcp__forge__save', JSON.parse(CUT)),
    ]).toEqual([undefined, undefined]);
    const stats = async () =>
      JSON.parse((await prunewire(['stats', '--json'], { env: { PRUNEWIRE_HOME: dry.home } })).stdout);
    await expect.poll(stats).toMatchObject({ responses: 0, dryRun: { responses: 1 } });
  });

  it('is listed in the dashboard under its client, if that takes no URL', async () => {
    await hook.printed('cd shop && KEY=secret kubectl -n shop get pulls -o json', TEXTS.pulls);
    const dashboard = await startDashboard({ PRUNEWIRE_HOME: hook.home });
    closers.push(dashboard.stop);
    await expect.poll(async () => (await listed(dashboard))[0].tool).toBe('kubectl get …');
  });

  it('leaves no original on disk with --store memory', async () => {
    const forgetful = await claudeHook({ flags: ['--store', 'memory'] });
    const output = await forgetful.printed(`${CURL}/issues/1`, TEXTS.issue);
    expect([await forgetful.expand(handleIn(output)), existsSync(join(forgetful.home, 'originals'))]).toEqual([
      TEXTS.issue,
      false,
    ]);
  });
});

it.each([
  ['kubectl get pumps -o yaml', yaml({ items: pumps() }), 'was YAML'],
  ['kubectl logs web', log(), '49 more times'],
  ['curl -s https://acme.test/', page(), '# Pumps'],
])('%s is recast, and its original is kept as it came', async (command, output, sign) => {
  const text = await hook.printed(command, output);
  expect([text, await hook.expand(handleIn(text))]).toEqual([expect.stringContaining(sign), output]);
});

it('keeps a secret that came as YAML off the disk', async () => {
  const { home, result } = await claudeHook();
  const items = pumps().map(({ name }) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name },
    data: { a: 'b2s=' },
  }));
  const [{ text }] = await result('list_resources', [block(yaml({ items }))]);
  const folder = join(home, 'originals', 'v1');
  expect([text, readdirSync(folder)]).toEqual([expect.stringContaining('was YAML'), ['.key']]);
});

describe("an MCP tool's result", () => {
  it('is left to the agent if it is a file past the cap, whatever its keys', async () => {
    const file = indented({ is_pruned: false, items: pumps(900) });
    expect(await hook.result('read_file', [block(file)], { path: '/srv/state' })).toBeUndefined();
  });

  it('has only its JSON cut', async () => {
    const [prose, image] = [block(TEXTS.issue.replaceAll('{', '(')), { type: 'image', source: { data: 'AAAA' } }];
    expect(await hook.result('get_issue', [prose, block(TEXTS.issue), image])).toEqual([prose, CUT_BLOCK, image]);
  });

  it.each([TEXTS.issue, JSON.stringify({ result: TEXTS.issue })])(
    'is cut when it is structured content',
    async (response) => {
      expect(await hook.result('get_issue', response)).toEqual([CUT_BLOCK]);
    },
  );

  it.each([
    ['from our own tools', 'fetch_optimized_data', [block(TEXTS.issue)], {}],
    ['an original from mcp wrap', 'prunewire_expand', [block(TEXTS.issue)], {}],
    ['marked in a second block', 'get', [block(TEXTS.issue), block('_pruned: fields omitted')], {}],
    ['a file', 'get', [block(TEXTS.issue)], { path: 'data/issue.json' }],
  ])('is left alone if it is %s', async (_, tool, blocks, args) =>
    expect(await hook.result(tool, blocks, args)).toBeUndefined(),
  );

  it("is read from a saved file only if that is the conversation's own", async () => {
    const { home, result } = await claudeHook({
      files: { 'talk/tool-results/a.txt': TEXTS.pulls, 'private.txt': TEXTS.pulls },
    });
    const savedIn = (file) =>
      `Error: result (9 characters) exceeds maximum allowed tokens. Output has been saved to ${home}/${file}.\nFormat: Plain text`;
    expect(JSON.parse(unfold((await result('list', savedIn('talk/tool-results/a.txt')))[0].text))).toHaveLength(
      PULLS.length,
    );
    expect(await result('list', savedIn('talk/../private.txt'))).toBeUndefined();
  });
});

describe('before a call', () => {
  writeFileSync(join(hook.home, 'cut.json'), CUT);
  writeFileSync(join(hook.home, 'whole.json'), TEXTS.issue);
  const quoted = `'${CUT.replaceAll("'", '')}'`;

  it.each([
    ['an argument', `${CURL}/issues/1 -X PUT -d ${quoted}`],
    ['a here-document', `cat > issue.json <<'END'\n${CUT}\nEND`],
    ['a script', `python3 -c ${JSON.stringify(`save(${CUT})`.replaceAll('`', ''))}`],
    ['a file that curl sends', `${CURL}/issues/1 -d@cut.json`],
    ['a file that a variable names', `NAME=cut; ${CURL}/issues/1 -d "@$NAME.json"`],
    ['a file under ~', `cd /; ${CURL}/issues/1 -T ~/cut.json`],
    ['a file under $HOME', `cd /; ${CURL}/issues/1 -d "@$HOME/cut.json"`],
    ['a file that is piped in', 'cd x/.. && cat cut.json | kubectl apply -f -'],
  ])('a cut document in %s is refused', async (_, command) => {
    expect(await hook.refusal('Bash', { command })).toContain(handleIn(CUT));
  });

  it.each([
    `${CURL}/issues/1 -d @whole.json`,
    `${CURL}/issues/1 > cut.json`,
    'grep -r \'"_pruned"\' .',
    'jq .title cut.json',
  ])('%s may run, and is not allowed by us', async (command) => {
    expect(await hook.send('PreToolUse', 'Bash', { command })).toEqual({});
  });

  it('only our own expand is allowed unasked', async () => {
    const decisionOn = async (tool, handle) =>
      (await hook.send('PreToolUse', tool, { handle })).hookSpecificOutput?.permissionDecision;
    expect(await decisionOn('mcp__plugin_prunewire_hook__expand', handleIn(CUT))).toBe('allow');
    expect(await decisionOn('mcp__prunewire__expand', handleIn(CUT))).toBeUndefined();
  });
});

it('a hook that the user adds during the conversation stops ours for its tools, and nothing of theirs is stored', async () => {
  const { home, send, result } = await claudeHook({ files: { '.claude/settings.json': '{}' } });
  const hooks = { PostToolUse: [{ matcher: 'Edit|Bash', hooks: [{ type: 'command', command: 'redact' }] }] };
  writeFileSync(join(home, '.claude', 'settings.json'), JSON.stringify({ hooks }));
  const event = ['PostToolUse', 'Bash', { command: `${CURL}/issues/1` }, JSON.stringify({ stdout: TEXTS.issue })];
  expect([await send(...event), await send(...event)]).toEqual([
    { systemMessage: expect.stringContaining('settings.json') },
    {},
  ]);
  expect(readdirSync(join(home, 'originals', 'v1'))).toEqual(['.key']);
  expect(await result('get_issue', TEXTS.issue)).toHaveLength(1);
});

describe("opencode's plugin", () => {
  const call = { tool: 'bash', callID: 'call', args: { command: `${CURL}/pulls` } };
  async function pluginOn(args) {
    const home = folderWith();
    const env = { HOME: home, XDG_CONFIG_HOME: home, PRUNEWIRE_HOME: home };
    const plugin = await startPlugin({ directory: home }, { command: process.execPath, args, env });
    closers.push(plugin.dispose);
    return plugin;
  }

  it('joins on the end that the saved file lacks, unless the command failed or a plugin changed what is shown', async () => {
    const plugin = await pluginOn([BIN, 'hook', 'opencode']);
    const outputPath = join(folderWith({ saved: TEXTS.pulls.slice(0, -16_000) }), 'saved');
    const lines = TEXTS.pulls.split('\n').slice(-2000);
    while (Buffer.byteLength(lines.join('\n')) > 51_200) lines.shift();
    const shown = (kept) => `...output truncated...\n\nFull output saved to: ${outputPath}\n\n${kept.join('\n')}`;
    const given = [shown(lines), shown(lines), shown(lines).replace(PULLS.at(-1).title, ''), shown(lines.slice(1))];
    const results = given.map((output, at) => ({
      output,
      metadata: { exit: at === 1 ? 22 : 0, outputPath, output: `...\n\n${TEXTS.pulls.slice(-30_000)}` },
    }));
    for (const result of results) await plugin['tool.execute.after'](call, result);
    const [cut, ...left] = results.map(({ output }) => output);
    expect([JSON.parse(unfold(cut)).length, ...left]).toEqual([PULLS.length, ...given.slice(1)]);
  });

  it("leaves a tool's result alone if a program in code mode called it", async () => {
    const plugin = await pluginOn([BIN, 'hook', 'opencode']);
    const results = { call: { content: [block(TEXTS.issue)] }, 'call/1': { content: [block(TEXTS.issue)] } };
    for (const [callID, result] of Object.entries(results)) {
      await plugin['tool.execute.after']({ tool: 'forge_get_issue', callID, args: {} }, result);
    }
    expect(Object.values(results).map(({ content }) => content[0].text === TEXTS.issue)).toEqual([false, true]);
  });

  it("makes the shell linger only after an API call, with the user's own start-up and exit code", async () => {
    const plugin = await pluginOn([BIN, 'hook', 'opencode']);
    const BASH_ENV = join(folderWith({ own: 'OWN=ran' }), 'own');
    const printed = [];
    for (const args of [call.args, { command: 'ls' }]) {
      const added = { env: { BASH_ENV } };
      await plugin['tool.execute.before'](call, { args });
      await plugin['shell.env'](call, added);
      const { code, stdout } = await execute('bash', ['-c', 'echo "$OWN $BASH_ENV"; trap; exit 3'], {
        env: { ...added.env, SHLVL: '2' },
      });
      await plugin['tool.execute.after'](call, { output: '', metadata: {} });
      printed.push([code, stdout.replace(BASH_ENV, 'own'), existsSync(added.env.BASH_ENV)]);
    }
    expect(printed).toEqual([
      [3, expect.stringMatching(/^ran own\ntrap .*sleep/s), false],
      [3, 'ran own\n', true],
    ]);
  });

  it.each([
    ['never answers', '() => new Promise(() => {})'],
    ['dies', '() => process.exit(1)'],
  ])('leaves the output as it was if the hook %s', async (_, run) => {
    const tools = new URL('../../dist/tools.js', import.meta.url).href;
    const server = `(await import('${tools}')).createToolServer({ name: 'hook', tools: [{ name: 'event', run: ${run} }] }).stdio()`;
    const result = { output: TEXTS.issue, metadata: { exit: 0 } };
    await (await pluginOn(['--input-type=module', '-e', server]))['tool.execute.after'](call, result);
    expect(result.output).toBe(TEXTS.issue);
  });
});
