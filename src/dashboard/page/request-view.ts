import type { Page } from '../compare/worker.ts';
import type { CutFacts } from '../inspect.ts';
import type { Remedy } from '../remedy/steps.ts';
import type { Detail, Listed } from '../traffic.ts';
import { answerTo, messageOf, read, readText } from './api.ts';
import { Documents } from './documents.ts';
import { byId, type Child, codeBlock, fact, html, notice, update } from './dom.ts';
import { downloadLink } from './download.ts';
import { finderOf } from './finder.ts';
import { number, when } from './format.ts';
import { badgeOf, isDryRun, sizeOf, titleOf, whyUncounted } from './outcome.ts';
import { leaveRequest, placeOf } from './place.ts';

const WAYS: Record<Listed['way'], string> = {
  proxy: 'the proxy',
  tunnel: 'a tunnel',
  'base-url': 'a base URL',
  mount: 'a mount',
  own: "the proxy's own routes",
  tools: 'the tools',
  wrap: 'mcp wrap',
  hook: "an agent's hook",
};
const OPEN_MS = 1000;

function factsOf(request: Listed): HTMLElement {
  const { rule, ruleLevel, reason, status, client, userAgent, way, elsewhere, time, ms } = request;
  const facts: [string, Child][] = [
    ['Outcome', badgeOf(request)],
    ['Rule', rule && [rule, ruleLevel].filter(Boolean).join(' at ')],
    ['Reason', reason],
    [isDryRun(request) ? 'Size, had it been pruned' : 'Size', sizeOf(request)],
    ['In no saving', whyUncounted(request)],
    ['Status', status > 0 && String(status)],
    ['User-Agent', userAgent ?? (client && 'none was sent')],
    ['Taken for', client === 'unknown' ? 'a program' : client],
    ['Way in', `${WAYS[way] ?? way}${elsewhere ? ', in another process' : ''}`],
    ['Time', `${when(time)}${ms > 0 ? `, ${number(ms)} ms` : ''}`],
  ];
  return html('dl', {}, ...facts.map(([name, value]) => value && fact(name, value)));
}

function explanationOf(request: Listed): string {
  const { outcome, method, why, reason, rule } = request;
  const tunnel = 'A tunnel may carry many requests, and none of them can be seen';
  if (outcome === 'open')
    return `Still open${why ? `: ${why}` : ''}. ${method === 'CONNECT' ? tunnel : 'The response has not ended'}.`;
  if (outcome === 'failed') return why ?? `It failed: ${reason}.`;
  if (outcome === 'answered') return 'The tool answered, and had nothing to cut.';
  if (outcome === 'tunnelled') return `Tunnelled without being opened: ${why ?? reason}. ${tunnel}.`;
  if (outcome === 'skipped')
    return `Passed through unchanged: ${why ?? reason}. No copy is kept of what is not pruned.`;
  if (outcome === 'pruned') return 'It was pruned. Its documents are not shown, since they hold a credential.';
  const cost = whyUncounted(request) ? 'in no saving' : `taken off the savings${rule ? ` of ${rule}` : ''}`;
  return `A reader fetched back ${why ?? 'an original, or a part of it'}. Its tokens are ${cost}.`;
}

const remedyOf = (remedy: Remedy): HTMLElement =>
  html(
    'section',
    { class: 'remedy' },
    html('h3', {}, 'What to do'),
    ...remedy.flatMap(({ text, code, or }) => [
      or && html('p', { class: 'or' }, 'Or'),
      html('p', {}, text),
      code && codeBlock('these lines', code),
    ]),
  );

/** The two documents and the search, or why they cannot be shown. */
async function cutsOf({ request }: Detail, signal: AbortSignal): Promise<Child[]> {
  const route = `requests/${request.id}`;
  const rule = request.rule as string;
  const [page, received] = await Promise.all([
    read<Page & CutFacts>(`${route}/lines`, signal),
    readText(`${route}/received`, signal),
  ]);
  const { aside, budgeted, limited, withheld, recast } = page;
  const dryRun = isDryRun(request);
  const words = {
    received: dryRun ? 'What the reader would have received' : 'What the reader received',
    exactness: withheld ? 'The document alone, since the lines around it hold a credential' : 'Byte for byte',
    legend: `${recast ? 'Shown as the JSON that it was read as. ' : ''}Struck through: ${dryRun ? 'would be ' : ''}cut by ${rule}${budgeted ? ', or to fit a budget' : ''}`,
  };
  const documents = new Documents(route, signal, words, page, received, aside);
  const reveal = (number: number, line: number): void => void documents.reveal(number, line);
  return [finderOf({ budgeted, limited, route, rule, signal, reveal }), documents.element];
}

/** Where the two cannot be compared, either may still be there. */
async function leftoversOf({ id }: Listed): Promise<Child[]> {
  const links = Object.entries({ original: 'the original', received: 'what the reader received' }).map(
    async ([name, what]) => {
      const path = `requests/${id}/${name}`;
      const there = await answerTo(path, undefined, 'HEAD').catch(() => undefined);
      return there && html('p', { class: 'explanation' }, downloadLink(path, `${name}.txt`, what));
    },
  );
  return Promise.all(links);
}

/** The request that the address names, in a modal dialog: the browser keeps the focus inside it, and gives it back. */
export class RequestView {
  readonly #dialog = byId<HTMLDialogElement>('request');
  readonly #facts = byId('request-facts');
  readonly #cuts = byId('request-cuts');
  #loading: AbortController | undefined;

  constructor() {
    const dialog = this.#dialog;
    byId('close').addEventListener('click', () => dialog.close());
    dialog.addEventListener('click', ({ target, clientX }) => {
      if (target === dialog && clientX < dialog.getBoundingClientRect().left) dialog.close();
    });
    dialog.addEventListener('close', () => {
      if (dialog.open) return;
      this.#clear();
      if (placeOf('request')) leaveRequest();
    });
  }

  /** Opens or closes, to agree with the address. */
  follow(): void {
    const id = placeOf('request');
    this.#clear();
    if (!id) {
      this.#dialog.close();
      return;
    }
    this.#loading = new AbortController();
    update(this.#cuts, html('p', { class: 'explanation quiet' }, 'Loading…'));
    if (!this.#dialog.open) this.#dialog.showModal();
    void this.#load(id, this.#loading.signal);
  }

  #clear(): void {
    this.#loading?.abort();
    update(byId('request-title'), 'Request');
    this.#facts.replaceChildren();
    this.#cuts.replaceChildren();
  }

  async #load(id: string, signal: AbortSignal): Promise<void> {
    let content: Child[] = [];
    let detail: Detail | undefined;
    try {
      detail = await read<Detail>(`requests/${encodeURIComponent(id)}`, signal);
      const { request, inspectable, remedy } = detail;
      update(byId('request-title'), titleOf(request).join(''));
      const explanation = !inspectable && html('p', { class: 'explanation' }, explanationOf(request));
      update(this.#facts, factsOf(request), explanation, remedy && remedyOf(remedy));
      if (inspectable) content = await cutsOf(detail, signal);
      if (request.outcome === 'open') setTimeout(() => void this.#load(id, signal), OPEN_MS);
    } catch (error) {
      if (signal.aborted) return;
      content = [notice(messageOf(error)), ...(detail ? await leftoversOf(detail.request) : [])];
    }
    if (!signal.aborted)
      this.#cuts.replaceChildren(...content.filter((child) => child !== false && child !== undefined));
  }
}
