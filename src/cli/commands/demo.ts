import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from 'undici';
import { diskDefaultsOf } from '../../app/home.ts';
import { settingsOf } from '../../app/in-process.ts';
import { startProxyWith } from '../../app/proxy.ts';
import { send } from '../../http/reply.ts';
import { parseTarget } from '../../http/target.ts';
import { CertificateAuthority } from '../../proxy/certificate-authority.ts';
import { countTokens } from '../../text/tokens.ts';
import type { Invocation } from '../define.ts';
import { print, table } from '../terminal.ts';

const SHOWN_LINES = 9;
const WIDTH = 100;

const wrapped = (text: string): string[] =>
  (text.match(new RegExp(`.{1,${WIDTH}}`, 'g')) ?? []).map((line) => `  ${line}`);

function excerpt(text: string): string[] {
  const lines = wrapped(text);
  if (lines.length <= SHOWN_LINES) return lines;
  return [
    ...lines.slice(0, SHOWN_LINES - 3),
    `  ... ${lines.length - SHOWN_LINES + 1} more lines ...`,
    ...lines.slice(-2),
  ];
}

interface Sample {
  url: string;
  body: string;
}

/** The titles of the issues that follow the sample one in its list. */
const TITLES = [
  'Document the proxy settings',
  'Crash on an empty page',
  'Support IPv6',
  'Slow start on a cold cache',
  'Typo in the help',
];

/** The responses of examples/demo.json, and last a list that is made from the first of them. */
function readSamples(): Sample[] {
  const file = new URL('../../../examples/demo.json', import.meta.url);
  const entries = Object.entries<{ id: number; number: number }>(JSON.parse(readFileSync(file, 'utf8')));
  const [url, issue] = entries[0] as (typeof entries)[number];
  const others = TITLES.map((title, at) => {
    const number = issue.number + at + 1;
    const linked = JSON.parse(JSON.stringify(issue).replaceAll(`/${issue.number}`, `/${number}`));
    return { ...linked, id: issue.id + at + 1, number, title, body: null, comments: at };
  });
  const list = [url.replace(/\/\d+$/, ''), [issue, ...others]] as const;
  return [...entries, list].map(([url, body]) => ({ url, body: JSON.stringify(body) }));
}

export async function demo({ flags, settingsWith, home }: Invocation<{ record?: boolean }>): Promise<number> {
  const samples = readSamples();
  const api = createServer((request, response) => {
    const sample = samples.find(({ url }) => parseTarget(url).path === request.url);
    send(response, sample ? 200 : 404, 'application/json', sample?.body ?? '{}');
  });
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const own = { port: 0, upstreamProxy: 'none', connectTo: `::127.0.0.1:${(api.address() as AddressInfo).port}` };
  // The user's own limits, since the store is shared with their real traffic.
  const { storeDir = diskDefaultsOf(home).storeDir, storeSize, storeTtl } = settingsWith({ store: 'disk' });
  const settings = { ...settingsOf(own), ...(flags.record && { store: 'disk', storeDir, storeSize, storeTtl }) };
  const proxy = await startProxyWith({
    settings,
    env: {},
    home,
    folders: {},
    ca: await CertificateAuthority.ephemeral(),
    quiet: true,
    samples: true,
  });

  const client = new Client(proxy.url);
  const get = async (url: string, level: string): Promise<{ text: string; original: string }> => {
    const { body, headers } = await client.request({ method: 'GET', path: url, headers: { 'Prunewire-Level': level } });
    return { text: await body.text(), original: String(headers['prunewire-original']) };
  };
  print(`A sample API and the proxy are running on this machine. These requests go through ${proxy.url}`);
  const rows: (string | number)[][] = [];
  let intact = true;
  for (const { url, body } of samples) {
    const [whole, safe, lean] = [await get(url, 'off'), await get(url, 'safe'), await get(url, 'lean')];
    const dense = await get(url, 'dense');
    const [before, ...after] = [whole, safe, lean, dense].map(({ text }) => countTokens(text)) as [number, ...number[]];
    if (rows.length === 0) {
      print('', `GET ${url}`, '', `Before, ${before} tokens:`, ...excerpt(whole.text));
      print('', `After, at level safe, ${after[0]} tokens:`, ...excerpt(safe.text));
      print('', `After, at level lean, ${after[1]} tokens:`, ...excerpt(lean.text), '');
    }
    if (rows.length === samples.length - 1) {
      print(
        `GET ${url}`,
        '',
        `A list of ${before} tokens. At level dense, which says once what it repeats, ${after[2]}:`,
      );
      print(...wrapped(dense.text), '');
    }
    rows.push([
      parseTarget(url).path,
      before,
      ...after.flatMap((tokens) => [tokens, `${Math.round(100 - (100 * tokens) / before)}%`]),
    ]);
    intact &&= (await get(lean.original, 'off')).text === body;
  }
  print(...table([['Tokens', 'Before', 'safe', 'saved', 'lean', 'saved', 'dense', 'saved'], ...rows]), '');
  print(
    intact ? "Each original came back from its marker's URL, byte for byte." : 'An original did not come back whole.',
  );
  print('Next: prunewire run -- YOUR_AGENT');
  await client.close();
  await proxy.close(0);
  api.close();
  return intact ? 0 : 1;
}
