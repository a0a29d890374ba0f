// Measures the tools on a folder of pages and logs that bench/texts/gather.js has filled.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { table } from '../dist/cli/terminal.js';
import { foldRepeats } from '../dist/text/logs/repeats.js';
import { countTokens } from '../dist/text/tokens.js';

const THIS_BUILD = fileURLToPath(new URL('..', import.meta.url));
/** Pages get a budget that cuts none of them, so that only the conversion is measured. Logs get the default. */
const PAGE_BUDGET = 1_000_000;

/** A page's lines are compared by their letters and digits, since Markdown adds marks and the targets of links. */
const lettersOf = (text) => text.replace(/\]\((?:\\.|[^)\\])*\)|<br>/g, '').replace(/[^\p{L}\p{N}]/gu, '');

async function measure(build, folder, entries) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const args = [join(build, 'bin/prunewire.js'), 'mcp', '--level', 'lean'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const results = [];
  for (const { id, command, exitCode, interest } of entries) {
    const text = readFileSync(join(folder, id), 'utf8');
    const { content } = await client.callTool(
      command
        ? { name: 'reduce', arguments: { command, output: text, exitCode } }
        : { name: 'compress', arguments: { input: text, max_tokens: PAGE_BUDGET } },
    );
    const output = content.map((block) => block.text).join('\n');
    const comparable = command ? (line) => line : lettersOf;
    const haystack = comparable(output);
    const lost = interest.filter((line) => !haystack.includes(comparable(line)));
    results.push({ id, tokens: countTokens(text), left: countTokens(output), lines: interest.length, lost });
  }
  await client.close();
  return results;
}

function figuresOf(results) {
  const sum = (pick) => results.reduce((total, result) => total + pick(result), 0);
  const [tokens, lines] = [sum((result) => result.tokens), sum((result) => result.lines)];
  const saved = 100 - (100 * sum((result) => result.left)) / tokens;
  return [tokens, `${saved.toFixed(1)}%`, `${lines - sum((result) => result.lost.length)} of ${lines}`];
}

/** A log as a hook passes it on, with only its repeats said once. */
function measureUnasked(folder, { id, interest }) {
  const text = readFileSync(join(folder, id), 'utf8');
  const output = foldRepeats(text);
  const lost = interest.filter((line) => !output.includes(line));
  return { tokens: countTokens(text), left: countTokens(output), lines: interest.length, lost };
}

/** `before` is the folder of another build to compare with. `cases` gives each text a row, and names the lines lost. */
export async function printTextSavings(folder, { before, cases }) {
  const entries = JSON.parse(readFileSync(join(folder, 'texts.json'), 'utf8'));
  const now = await measure(THIS_BUILD, folder, entries);
  const then = before && (await measure(before, folder, entries));
  const rows = [...(cases ? entries.map(({ id }) => id) : []), 'pages', 'logs'].map((name) => {
    const among = (results) => results.filter(({ id }) => id.startsWith(name));
    return [name, among(now).length, ...figuresOf(among(now)), ...(then ? figuresOf(among(then)).slice(1) : [])];
  });
  const unasked = entries.filter(({ command }) => command).map((entry) => measureUnasked(folder, entry));
  rows.push(['logs, unasked', unasked.length, ...figuresOf(unasked), ...(then ? ['', ''] : [])]);
  const head = ['', 'cases', 'tokens', 'saved', 'lines kept', ...(then ? ['saved before', 'kept before'] : [])];
  console.log(table([head, ...rows]).join('\n'));
  if (cases) for (const { id, lost } of now) for (const line of lost) console.log(`${id} lost: ${line.trim()}`);
}
