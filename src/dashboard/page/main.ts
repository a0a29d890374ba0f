import type { Overview } from '../overview.ts';
import type { Traffic } from '../traffic.ts';
import { read, repeat, SignedOut } from './api.ts';
import { byId, notice, update } from './dom.ts';
import { counted } from './format.ts';
import { enterRequest, placeOf, setRange } from './place.ts';
import { RequestList } from './request-list.ts';
import { RequestView } from './request-view.ts';
import { hasAny, SavingsCard } from './savings.ts';
import { keepToken, signInByLink } from './sign-in.ts';
import { tablesOf } from './tables.ts';
import { showWelcome } from './welcome.ts';

const view = new RequestView();
const list = new RequestList((id) => {
  enterRequest(id);
  view.follow();
});
const saved = new SavingsCard(false);
const wouldHaveSaved = new SavingsCard(true);
const ranges = [...document.querySelectorAll<HTMLInputElement>('#range input')];
const chosenRange = (): string | undefined => ranges.find(({ checked }) => checked)?.value;
const filter = byId<HTMLInputElement>('filter');
let listed = 200;
let wasSignedIn = false;

function showStatus(state: 'live' | 'dry' | 'lost', text: string): void {
  byId('status').className = state;
  update(byId('status'), text);
}

function showFailure(error: unknown): void {
  const signedOut = error instanceof SignedOut;
  const signIn = wasSignedIn ? 'The server has restarted, so sign in again.' : 'Sign in to see your requests.';
  showStatus('lost', signedOut ? signIn : 'The proxy is not answering. Trying again…');
  update(byId('submit-token'), wasSignedIn ? 'Sign in again' : 'Sign in');
  byId('sign-in').hidden = !signedOut;
}

function showTraffic({ proxy, requests, more, samples }: Traffic): void {
  if (!proxy) showStatus('live', 'Live: what run, hooks and sidecars record');
  else if (proxy.dryRun) showStatus('dry', 'Dry run: no response is changed');
  else showStatus('live', `Live, level ${proxy.level}`);
  const none = proxy ? 'None since the start of this proxy.' : 'None has been recorded.';
  list.show(requests, filter.value.trim() ? 'No request matches.' : none);
  const note = `The list has ${counted(samples, 'pruned sample')} from prunewire demo. Samples are in no total, and nor is fetching one back.`;
  update(byId('samples'), samples > 0 && note);
  byId('older').hidden = !more;
}

function showSavings(overview: Overview, started: boolean, dryRun: boolean): void {
  saved.element.hidden = !hasAny(overview.saved) && (!started || dryRun);
  wouldHaveSaved.element.hidden = !hasAny(overview.wouldHaveSaved) && (!started || !dryRun);
  saved.show(overview.saved);
  wouldHaveSaved.show(overview.wouldHaveSaved);
  const { earlier, faults } = overview;
  const older = `Older totals, of ${counted(earlier, 'response')}, are outside this range. “All time” counts them, as prunewire stats does.`;
  update(byId('earlier'), earlier > 0 && older);
  update(byId('faults'), ...faults.slice(0, 3).map(notice));
  update(byId('tables'), ...tablesOf(overview));
}

async function refresh(): Promise<void> {
  const range = chosenRange();
  const words = filter.value;
  const traffic = await read<Traffic>(`requests?${new URLSearchParams({ count: String(listed), filter: words })}`);
  wasSignedIn = true;
  if (words !== filter.value) return;
  showTraffic(traffic);
  const overview = await read<Overview>(`savings/${range}`);
  if (range !== chosenRange()) return;
  const started = traffic.real > 0 || overview.earlier > 0 || [overview.saved, overview.wouldHaveSaved].some(hasAny);
  showSavings(overview, started, traffic.proxy?.dryRun ?? false);
  await showWelcome(!started && traffic.samples === 0);
}

const refreshNow = (): void => void refresh().catch(showFailure);

signInByLink();
for (const range of ranges) if (range.value === placeOf('range')) range.checked = true;
byId('figures').prepend(saved.element, wouldHaveSaved.element);
byId('range').addEventListener('change', () => {
  setRange(chosenRange() as string);
  refreshNow();
});
filter.addEventListener('input', refreshNow);
byId('older').addEventListener('click', () => {
  listed *= 2;
  refreshNow();
});
byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  keepToken(byId<HTMLInputElement>('token').value.trim());
  location.reload();
});
window.addEventListener('popstate', () => {
  // A link that is opened over this very page changes only the fragment.
  if (signInByLink()) return location.reload();
  // An older entry may name a range that has been changed since.
  setRange(chosenRange() as string);
  view.follow();
});
view.follow();
repeat(1000, refresh, showFailure);
