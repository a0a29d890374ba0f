import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { openPruner, settingsOf } from '../../src/app/in-process.ts';
import { unfold, wrapFetch } from '../../src/index.ts';
import { writeBackIn } from '../../src/results/command-guard.ts';
import { cutResult } from '../../src/results/result.ts';
import { folderWith } from '../support/cli.js';
import { handleIn } from '../support/mcp-client.js';

const PACK = `version: 1\nname: acme\nhosts: [api.acme.test]\nrules: [{ id: a, match: { tool: "get_*", path: /** }, drop: "**.layout" }]`;
const rules = [folderWith({ 'acme.yaml': PACK })];
const pruner = await openPruner(settingsOf({ rules }), {});

async function show(tool, value) {
  const { texts, drafts } = await cutResult(pruner, { tool }, [JSON.stringify(value)], {
    level: 'dense',
    expandName: 'expand',
  });
  await pruner.commitAll(drafts);
  return texts[0].text;
}
const refuses = async (write) =>
  (await pruner.findWriteBack(
    Buffer.from(typeof write === 'object' && !write.buffer ? JSON.stringify(write) : write),
  )) !== undefined;
const omit = (object, ...keys) => Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

const COUNTRIES = ['DE', 'FR', 'NL', 'SE', 'PT', 'IE', 'AT', 'FI', 'DK', 'BE', 'ES', 'IT'];
const targets = COUNTRIES.map((country, at) => ({ country, percent: 5 * at, variant: 'new checkout', sticky: true }));
const FLAG = { enabled: true, expires_at: null, targets };
const layout = (n) => ({ x: n, y: 2 * n, note: `${n} ${'grid '.repeat(150)}` });
const owner = { login: 'potter', id: 7 };
const panels = [1, 2, 3].map((id) => ({ id, title: `Kiln ${id}`, query: `heat{kiln="${id}"}`, layout: layout(id) }));
const BOARD = {
  meta: { folder: 'ops' },
  board: { uid: 'kilns', title: 'Kilns', owner: { ...owner, layout: layout(9) }, panels },
};

const FOLDED = await show('flag', FLAG);
const CUT = await show('get_board', BOARD);
const seenTargets = targets.map((target) => omit(target, 'variant', 'sticky'));
const seenBoard = JSON.parse(unfold(CUT)).board;

const base64 = (text) => Buffer.from(text).toString('base64');
const WRAPPINGS = [
  ['as it is', (text) => text],
  ['in a string', (text) => ({ files: { 'a.json': { content: text } } })],
  ['stringified twice', (text) => JSON.stringify(text)],
  ['in base64', (text) => ({ message: 'Update', content: base64(text) })],
  ['in lines of base64', (text) => ({ content: base64(text).replace(/.{60}/g, '$&\n') })],
  ['in a form', (text) => new URLSearchParams({ id: '7', payload: text }).toString()],
  ['in a multipart form', (text) => `--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n${text}\r\n--b--\r\n`],
  ['gzipped', (text) => gzipSync(text)],
];

describe.each(WRAPPINGS)('a write %s', (_, wrap) => {
  it.each([
    ['a folded document', FOLDED],
    ['a cut document', CUT],
    ['one whose marker was removed', JSON.stringify(omit(JSON.parse(CUT), '_pruned'))],
    ['one that was copied without its defaults', JSON.stringify({ ...FLAG, enabled: false, targets: seenTargets })],
    ['a list of it, with an item added', JSON.stringify([{ country: 'PL', percent: 1 }, ...seenTargets])],
    ['an edited part', JSON.stringify({ board: { ...seenBoard, title: 'Ovens' }, overwrite: true })],
  ])('is refused if it is %s', async (_, text) => expect(await refuses(wrap(text))).toBe(true));

  it.each([
    ['the original', BOARD],
    ['a whole part, edited', { board: { ...BOARD.board, title: 'Ovens' }, overwrite: true }],
    ['a part of the original, less some keys', { ...BOARD.board, owner }],
    ['a folded document, filled in', { ...FLAG, enabled: false }],
    ['a change of some fields', { uid: 'kilns', title: 'Ovens' }],
    ['a new item of the same kind', { id: 4, title: 'Glaze', query: 'up' }],
    ['a reference to something that was shown', { title: 'Leak', assignee: owner }],
    ["the user's own keys of our names", { _pruned: true, _same: 'as ever', _folded: { note: 'twice' } }],
    [
      'a mention of a marker',
      { body: `It said "_pruned":"fields omitted; expand handle: ${handleIn(CUT)}", and no more.` },
    ],
  ])('passes if it is %s', async (_, value) => expect(await refuses(wrap(JSON.stringify(value)))).toBe(false));
});

it('names the handle of the document that a part came from', async () => {
  expect(await pruner.findWriteBack(Buffer.from(JSON.stringify(seenTargets)))).toEqual({ handle: handleIn(FOLDED) });
});

it('refuses a part that is written back as YAML, and passes the whole', async () => {
  const written = (each) => dump({ ...FLAG, enabled: false, targets: each });
  expect([await refuses(written(seenTargets)), await refuses(written(targets))]).toEqual([true, false]);
});

it('passes a search for a marker', async () => {
  expect(await refuses({ query: '{"_pruned": "fields omitted"}' })).toBe(false);
});

describe('a new document that resembles what was shown', async () => {
  const style = (at) => ({ italic: true, colour: `grey ${at}`, underline: false, strikethrough: false });
  const choices = COUNTRIES.map((name, id) => ({ id, name, colour: `shade ${id}`, long_description: null }));
  const field = { id: 'f1', type: 'choice', choices };
  await show('form', { fields: { country: field }, lines: COUNTRIES.map((text, at) => ({ text, style: style(at) })) });
  const seenChoices = choices.map((choice) => omit(choice, 'long_description'));

  it.each([
    ['shares a pair of values, deep down', { add: [{ text: 'New', style: { italic: true, colour: 'grey 1' } }] }],
    ['sends some keys, and lacks only nulls', { fields: { country: { choices: seenChoices } } }],
  ])('passes if it %s', async (_, write) => expect(await refuses(write)).toBe(false));

  it('is refused if it replaces the whole without its nulls', async () => {
    expect(await refuses({ ...field, choices: seenChoices })).toBe(true);
  });
});

describe('a command line', () => {
  const folder = folderWith({
    'notes.json': CUT,
    'part.json': JSON.stringify(seenBoard),
    'whole.json': JSON.stringify(BOARD),
  });
  const URL = 'https://api.acme.test/boards/1';
  const isRefused = async (line) => (await writeBackIn(pruner, line, folder, 1 << 20)) !== undefined;

  it.each([
    `curl -X PATCH ${URL} -d @notes.json`,
    `curl -X PUT ${URL} --json @part.json -o answer.json`,
    `curl -X PUT ${URL} --json '${JSON.stringify(seenBoard)}'`,
    `curl -T - ${URL} < ${join(folder, 'notes.json')}`,
    `curl ${URL} -d "$(cat notes.json)"`,
    `jq 'del(._pruned)' notes.json > new.json && curl ${URL} -d @new.json`,
    `BODY=$(jq .board notes.json); curl ${URL} -d "$BODY"`,
    `for name in notes.json; do curl ${URL} -d @$name; done`,
    `gh api -X PUT repos/acme/kiln/contents/a.json -f content=${base64(CUT)} --jq .commit`,
    'aws iam create-policy-version --policy-document file://part.json',
    `echo '${CUT}' > board.json`,
    `curl -X PUT ${URL} -d '{"_pruned":"everything omitted to fit the budget; expand handle: ${handleIn(CUT)}"}'`,
    `bash -lc 'curl -X PUT ${URL} -d @part.json'`,
    `retry curl ${URL} -d @$PWD/notes.json`,
    `curl ${URL} -F 'file=@notes.json;type=application/json'`,
    `curl ${URL} -F 'file=<notes.json'`,
    `http PUT ${URL} @notes.json`,
    'kubectl create configmap board --from-file=board.json=notes.json',
    `sed s/a/b/ notes.json > a.json; cat a.json > ./b.json; curl ${URL} -d @b.json`,
  ])('is refused: %#', async (line) => expect(await isRefused(line)).toBe(true));

  it.each([
    `rg -F '{"_pruned": "fields omitted"}' src`,
    `grep -rF '{"_pruned":"fields omitted; expand handle: ${handleIn(CUT)}"' . > hits.txt`,
    'grep -c curl notes.json',
    'find . -name notes.json -o -name curl -print',
    'jq .board notes.json > board.txt; aws sts get-caller-identity',
    'kubectl get pods -o json | diff - notes.json',
    'diff notes.json <(aws ec2 describe-vpcs)',
    'aws ec2 describe-vpcs | tee notes.json',
    `http ${URL} -o notes.json`,
    `python3 -m json.tool <<'EOF'\n${CUT}\nEOF`,
    `cat notes.json; curl -s ${URL}`,
    `curl -s ${URL} -o notes.json`,
    `grep -q uid notes.json > /dev/null && rm notes.json && curl ${URL} -d a=1`,
    `jq .name <<'EOF'\n${CUT}\nEOF`,
    `echo '${CUT}' | prunewire unfold | jq .board`,
    `echo '${JSON.stringify(seenBoard)}' > summary.json`,
    `git commit -m 'Handle {"_pruned": "fields omitted"} in the parser'`,
    `git commit -m '{"_pruned": "fields omitted"}'`,
    `curl -X PUT ${URL} -d @whole.json`,
    `prunewire expand ${handleIn(CUT)} --jq .board | curl -X PUT ${URL} -d @-`,
  ])('may run: %#', async (line) => expect(await isRefused(line)).toBe(false));
});

describe('on the wire', () => {
  const answer = (value, more) =>
    Object.defineProperties(Response.json(value), Object.getOwnPropertyDescriptors(more ?? {}));

  it.each(WRAPPINGS)(
    'a cut document %s gets 409, which names the command that gives the original',
    async (name, wrap) => {
      const pruning = wrapFetch(async () => answer(BOARD), { rules });
      const cut = await (await pruning('https://api.acme.test/boards/1')).text();
      const wrapped = wrap(cut);
      const body = typeof wrapped === 'object' && !wrapped.buffer ? JSON.stringify(wrapped) : wrapped;
      const headers = name === 'gzipped' ? { 'Content-Encoding': 'gzip' } : {};
      const reply = await pruning('https://api.acme.test/gists', { method: 'POST', body, headers });
      expect([reply.status, (await reply.json()).detail]).toEqual([409, expect.stringContaining('prunewire expand')]);
    },
  );

  it.each(['application/x-amz-json-1.0', 'application/octet-stream', 'text/markdown'])(
    'a cut document labelled %s gets 409',
    async (type) => {
      const pruning = wrapFetch(async () => answer({}), { rules });
      const init = { method: 'POST', body: CUT, headers: { 'Content-Type': type } };
      expect((await pruning('https://api.acme.test/files', init)).status).toBe(409);
    },
  );

  it("a part gets 409 at the host that a redirect led to, without the handle, which may be another client's", async () => {
    const url = 'https://flags.acme.test/checkout';
    const pruning = wrapFetch(async () => answer(FLAG, { url, redirected: true }));
    const read = await pruning('https://old.acme.test/checkout', { headers: { 'Prunewire-Level': 'dense' } });
    const handle = read.headers.get('prunewire-original').slice(-16);
    const reply = await pruning(url, { method: 'PUT', body: JSON.stringify({ ...FLAG, targets: seenTargets }) });
    expect([reply.status, (await reply.text()).includes(handle)]).toEqual([409, false]);
  });
});
