// Every way in, as a function from a document to what became of it: `{ rule, body }` or `{ reason }`.
import { afterAll, beforeAll } from 'vitest';
import { createPruner, prune, wrapFetch } from '../../src/index.ts';
import { BIN, folderWith, prunewire, serve } from './cli.js';
import { own, request } from './client.js';
import { connectTo, sidecar } from './mcp-client.js';
import { textResult, wrapScript } from './mcp-raw.js';
import { json, startUpstream } from './upstream.js';

/** Markers differ only in how they lead to the original. */
const bare = (text) => text.replace(/; (original|expand handle): [^"]+/, '');

function fromStatus(status, text) {
  const [, rule, reason] = /rule=([^;]+)|reason=(.+)/.exec(status);
  return rule ? { rule, body: bare(text) } : { reason };
}

const fromFigures = ({ rule, reason }, text) => (rule ? { rule, body: bare(text) } : { reason });

const headersOf = (level, maxTokens) => ({
  'Prunewire-Level': level,
  ...(maxTokens && { 'Prunewire-Max-Tokens': maxTokens }),
});
const flagsOf = (level, maxTokens) => ['--level', level, ...(maxTokens ? ['--max-tokens', String(maxTokens)] : [])];

/** Starts them for the enclosing suite, all with the same pack. Each takes `{ url, level, text, maxTokens }`. */
export function useWays(pack) {
  const folder = folderWith({ 'pack.yaml': pack });
  const rules = ['--rules', folder];
  let upstream;
  let proxy;
  let tools;
  let hook;
  beforeAll(async () => {
    upstream = await startUpstream();
    [proxy, tools, hook] = await Promise.all([
      serve([...rules, ...upstream.flags]),
      sidecar([...rules, ...upstream.flags]),
      connectTo([BIN, 'hook', 'claude', ...rules], { env: { HOME: folder, CLAUDE_CONFIG_DIR: '' }, cwd: folder }),
    ]);
  });
  afterAll(async () => {
    await Promise.all([tools?.close(), hook?.close()]);
    upstream.close();
  });

  const onTheWire =
    (way) =>
    async ({ url, level, text, maxTokens }) => {
      upstream.handle = json(text);
      const reply = await request(proxy, url.replace('https://', ''), { way, headers: headersOf(level, maxTokens) });
      return fromStatus(reply.outcome, reply.text);
    };
  return {
    HTTPS_PROXY: onTheWire('HTTPS_PROXY'),
    'a base URL': onTheWire('base URL'),
    async wrapFetch({ url, level, text, maxTokens }) {
      const answer = async () => new Response(text, { headers: { 'Content-Type': 'application/json' } });
      const reply = await wrapFetch(answer, { rules: [folder] })(url, { headers: headersOf(level, maxTokens) });
      return fromStatus(reply.headers.get('prunewire-status'), await reply.text());
    },
    async 'the library'({ url, level, text, maxTokens }) {
      const result = await prune(text, { url, level, maxTokens, rules: [folder] });
      return fromFigures(result, result.body);
    },
    async 'the fetch tool'({ url, level, text, maxTokens }) {
      upstream.handle = json(text);
      const result = await tools.call('fetch_optimized_data', { url, level, max_tokens: maxTokens });
      return fromFigures(result.figures, result.text);
    },
    async compress({ url, level, text, maxTokens }) {
      const result = await tools.call('compress', { input: text, url, level, max_tokens: maxTokens });
      return fromFigures(result.figures, result.text);
    },
    async '/mcp'({ url, level, text, maxTokens }) {
      const params = {
        name: 'apply_json_semantic',
        arguments: { json: text, url, level, max_tokens: maxTokens, smallThreshold: 0 },
      };
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
      const reply = await own(proxy, '/mcp', { method: 'POST', body, headers: { 'Content-Type': 'application/json' } });
      const { result } = JSON.parse(/\{.*\}/.exec(reply.text)[0]);
      return fromFigures(result._meta.prunewire, result.content[0].text);
    },
    // The next four give only the document.
    async createPruner({ url, level, text, maxTokens }) {
      const pruner = await createPruner({ level, rules: [folder] });
      return { body: bare((await pruner.prune(text, { url, maxTokens })).text) };
    },
    async 'the hook'({ url, level, text, maxTokens }) {
      const flags = Object.entries(headersOf(level, maxTokens)).map(([name, value]) => `-H '${name}: ${value}'`);
      const answer = await hook.call('event', {
        hook_event_name: 'PostToolUse',
        tool_name: 'Bash',
        tool_input: JSON.stringify({ command: `curl -s ${flags.join(' ')} '${url}'` }),
        tool_response: JSON.stringify({ stdout: text }),
        cwd: folder,
      });
      return { body: bare(JSON.parse(answer.text).hookSpecificOutput?.updatedToolOutput.stdout ?? text) };
    },
    /** It knows no URL. The tool has the name of the path's last segment, and the query for its arguments. */
    async 'mcp wrap'({ url, level, text, maxTokens }) {
      const { pathname, searchParams } = new URL(url);
      const tool = pathname.split('/').at(-1);
      const client = wrapScript({ [`tools/call ${tool}`]: textResult(text) }, [...rules, ...flagsOf(level, maxTokens)]);
      return { body: bare((await client.call(tool, Object.fromEntries(searchParams))).content[0].text) };
    },
    async prune({ url, level, text, maxTokens }) {
      const { stdout } = await prunewire(['prune', ...rules, '--url', url, ...flagsOf(level, maxTokens)], {
        input: text,
      });
      return { body: stdout };
    },
    /** It prints only the rule or the reason. */
    async 'rules explain'({ url, level, text }) {
      const { stdout } = await prunewire(['rules', 'explain', ...rules, '--level', level, url, '-'], { input: text });
      const reason = /skipped; reason=([\w-]+)/.exec(stdout)?.[1];
      return reason ? { reason } : { rule: /(\S+) +wins/.exec(stdout)[1] };
    },
  };
}
