import { BIN, folderWith, launch, printed } from './cli.js';
import { asOwner } from './client.js';

export const own = (server, path, headers = asOwner(server)) => fetch(`${server.url}/_prunewire/${path}`, { headers });

export const api = async (server, path, headers) => (await own(server, `api/${path}`, headers)).json();

export const listed = async (server, headers) => (await api(server, 'requests', headers)).requests;

export const latest = async (server) => api(server, `requests/${(await listed(server))[0].id}`);

/** Starts `prunewire dashboard`. */
export async function startDashboard(env, flags = []) {
  const home = env.PRUNEWIRE_HOME ?? folderWith();
  const running = launch(process.execPath, [BIN, 'dashboard', ...flags], { env: { ...env, PRUNEWIRE_HOME: home } });
  const [, url] = await printed(running, /is at (\S+)\/_prunewire\//);
  const stop = () => running.child.kill('SIGTERM') && running.done;
  return Object.assign(running, { url, home, stop });
}

/** A file of totals with one pruned response so many days ago, and any further rows. */
export function totalsOn(daysAgo, further = []) {
  const time = Date.now() - daysAgo * 86_400_000;
  const measure = (count, tokens) => ({ count, bytes: tokens, countedBytes: tokens, tokens });
  const measures = { original: measure(1, 900), pruned: measure(1, 200), fetched: measure(0, 0) };
  const rows = [{ time, host: 'api.acme.test', rule: 'acme/noise', dryRun: false, ...measures }, ...further];
  return { [`totals/${new Date(time).toISOString().slice(0, 10)}-earlier.json`]: JSON.stringify({ version: 1, rows }) };
}
