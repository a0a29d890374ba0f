// A model edits a file by quoting it, so whatever may be one arrives byte for byte.
import { expect, it } from 'vitest';
import { createPruner } from '../../src/index.ts';
import { indented, log, page, pumps, repr, yaml } from '../support/results.js';

const pruner = await createPruner();
const FILE = indented({ root: true, parser: null, overrides: pumps() });
const FENCED = `\`\`\`json\n${FILE}\n\`\`\`\n`;
const isChanged = async (text, facts) => (await pruner.prune(text, facts)).changed;

it.each([
  'curl -s "https://gitlab.com/api/v4/projects/$ID/repository/files/config%2Ejson/raw"',
  'curl -s https://raw.githubusercontent.com/acme/kiln/main/.eslintrc',
  'curl -s "https://raw.githubusercontent.com/$REPO/main/settings"',
  'curl -s https://git.acme.test/snippets/12/raw',
  'curl -s https://git.acme.test/snippets/12/raw | jq .',
  'curl -s https://api.acme.test/a >/dev/null; curl -s https://acme.test/app.json',
  'curl -s https://api.acme.test/a; curl -s https://git.acme.test/snippets/12/raw',
  'for f in a.json b.json; do curl -s https://acme.test/$f; done',
  'aws apigateway get-export --rest-api-id a1 --stage-name prod --export-type oas30 /dev/stdout',
  'aws appconfigdata get-latest-configuration --configuration-token t /dev/stdout',
  'curl -s https://acme.test/conf/app%2Ejson',
  'curl -s https://acme.test/stack.template',
  'curl -s https://acme.test/files/12/content',
  'curl -sL https://github.com/acme/kiln/releases/download/v1/manifest',
  'curl -s "https://consul.acme.test/v1/kv/app?raw"',
  'curl -s "https://paste.acme.test/a1?v=2&format=raw"',
  'curl -s "https://acme.test/get?name=settings.json"',
  'curl -s https://kiln.s3.eu-west-1.amazonaws.com/settings',
  `gh api gists/1 --jq '.files[].content'`,
  'gh issue view 1 --json body -q .body',
  `kubectl get cm app -o json | jq -r '.data["app.json"]'`,
  'kubectl get cm app -o json | jq -r .data.settings',
  'aws ssm get-parameter --name app --query Parameter.Value --output text',
])('leaves the file that %s prints', async (command) => {
  expect([
    await isChanged(FILE, { command }),
    await isChanged(FILE, { command: 'curl -s https://api.acme.test/a' }),
  ]).toEqual([false, true]);
});

it.each(
  [
    [FILE, { path: '/srv/state' }],
    [FILE, { file_path: 'state' }],
    [FILE, { paths: ['conf/app.cfg'] }],
    [FILE, { path: '/workspace/state' }],
    [FILE, { url: 'https://acme.test/app.json' }],
    [FILE, { host: 'kiln', cmd: 'cat state' }],
    [repr(pumps()), { name: 'rows.py' }],
    [yaml(pumps()), { name: 'values.yaml' }],
    [yaml(pumps()), { path: 'values' }],
    [`Contents:\n${FENCED}`, { id: 'README.md' }],
    [page(), { url: 'https://raw.githubusercontent.com/acme/kiln/main/index.html' }],
    [log(), { path: 'build.log' }],
  ].map(([text, input]) => [input, text]),
)('leaves what any tool returns for %j', async (input, text) => {
  const tool = 'search_logs';
  expect([
    await isChanged(text, { tool, input }),
    await isChanged(text, { tool, input: text === page() ? { url: 'https://acme.test/' } : {} }),
  ]).toEqual([false, true]);
});

it.each([
  ['a Markdown file', `# Kiln\n\nSave this:\n\n${FENCED}`],
  ['Markdown with sections', `## Install\n\nRun it.\n\n## Settings\n\n${FENCED}`],
  ['Markdown with other code', `Run:\n\`\`\`sh\nkiln\n\`\`\`\nwith:\n${FENCED}`],
  ['a long text', `${'It fails when the pump is dry. '.repeat(60)}\n${FENCED}`],
  ['a fence of source', `Code:\n\`\`\`python\n${repr(pumps())}\n\`\`\``],
  ['source code', `import pumps\n\nROWS = \\\n${repr(pumps())}\n`],
  ['a statement', `module.exports =\n${FILE};\n`],
  ['a diff', `--- a/x\n+++ b/x\n@@ -1 +1 @@\n${FILE.replace(/^/gm, ' ')}\n-[1]\n+[2]\n`],
  [
    'a broken document',
    `Rows:\n[\n${pumps()
      .map((row) => JSON.stringify({ row: pumps(9), ...row }))
      .join(',\n')}`,
  ],
  ['YAML with a comment', `# By hand\n${yaml(pumps())}`],
  ['YAML that may have been stored', yaml(pumps())],
  ['a file under its name', `Contents of deploy/app.json:\n${FENCED}`],
  ['a file in its tag', `<file name="state">\n${FILE}\n</file>`],
  ['a page that nothing fetched', page()],
  ['a log that nothing served', log()],
])('leaves %s, whatever tool returned it', async (_, text) => {
  expect(await isChanged(text, { tool: 'lookup', input: { id: 7 } })).toBe(false);
});

it.each([
  [{ tool: 'get_issue' }, `It crashes with:\n${FENCED}`],
  [{ tool: 'getConfluencePage' }, `Settings:\n${FENCED}`],
  [{ tool: 'fetch', input: { url: 'https://acme.test/docs' } }, `Settings:\n${FENCED}`],
  [{ tool: 'fetch', input: { url: 'https://acme.test/', raw: true } }, page()],
  [{ tool: 'get_current_file' }, FILE],
  [{ tool: 'get_object', input: { bucket: 'kiln', key: 'prod' } }, FILE],
  [{ tool: 'get_attachment' }, `Settings:\n${FENCED}`],
  [{ tool: 'get_workflow' }, yaml(pumps())],
  [{ tool: 'run_command' }, repr(pumps())],
  [{ tool: 'execute_sql', failed: true }, repr(pumps())],
  [{ command: 'curl -s https://acme.test/docs' }, `Settings:\n${FILE}`],
  [{ command: 'curl -s https://acme.test/spec' }, yaml(pumps())],
  [
    { command: 'curl -s https://acme.test/app' },
    `<!doctype html><title>Pumps</title><div id="root"></div><script type="application/json">${FILE}</script>`,
  ],
  [{ command: 'curl -s https://acme.test/ | head -50' }, page()],
  [{ command: `gh pr view 1 --json title,body -q '.body + .title'` }, `Settings:\n${FENCED}`],
  [{ command: 'cat build.log' }, log()],
  [{}, yaml(pumps())],
])('leaves the text of %j', async (facts, text) => expect(await isChanged(text, facts)).toBe(false));
