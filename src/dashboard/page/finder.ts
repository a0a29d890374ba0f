import type { Finding, Findings, Hit } from '../compare/comparison.ts';
import type { CutFacts } from '../inspect.ts';
import { messageOf, read } from './api.ts';
import { type Child, codeBlock, html, update } from './dom.ts';
import { counted, number } from './format.ts';

export interface Subject extends CutFacts {
  route: string;
  rule: string;
  signal: AbortSignal;
  reveal(page: number, line: number): void;
}

const TYPING_MS = 250;
const HITS_AT_FIRST = 3;

function causeOf({ fate, byPaths, partly, field }: Finding, { rule, budgeted, limited }: Subject): string {
  const less = partly ? ', less some of what it holds' : '';
  if (fate === 'kept') return `by ${rule}${less}`;
  if (fate === 'folded') return `by ${rule} at dense${less}: the reader got it once, in _folded or by _same`;
  if (byPaths || !(budgeted || limited)) return `by ${rule}`;
  if (!field && !limited) return `by ${rule}, or to fit the budget`;
  return [limited && `by a limit in ${rule}`, budgeted && `to fit the budget, after ${rule}`]
    .filter(Boolean)
    .join(', or ');
}

function remedyOf({ fate, byPaths, remedy }: Finding, { rule, budgeted, limited }: Subject): Child[] {
  if (remedy) return [html('p', {}, remedy.text), remedy.code && codeBlock('the command', remedy.code)];
  if (fate === 'kept' || fate === 'folded') return [];
  const steps = byPaths
    ? ['add it to the fields that the request or the call names']
    : [limited && `raise limit or truncate in ${rule}`, budgeted && 'raise the budget, or ask for less at a time'];
  return [html('p', {}, `To keep it, ${steps.filter(Boolean).join(', or ') || 'ask for the level off'}.`)];
}

function hitOf({ path, excerpt, page, line }: Hit, subject: Subject): HTMLElement {
  const button = html('button', { type: 'button', title: 'Show it in the original' }, path);
  button.addEventListener('click', () => subject.reveal(page, line));
  return html('li', {}, button, ' ', html('span', { class: 'quiet' }, excerpt));
}

function findingOf(finding: Finding, subject: Subject): HTMLElement {
  const { field, fate, count, hits } = finding;
  const list = (some: Hit[]): HTMLElement => html('ul', { class: 'hits' }, ...some.map((hit) => hitOf(hit, subject)));
  const rest = hits.slice(HITS_AT_FIRST);
  const more = count > hits.length ? `The next ${rest.length} of ${number(count)}` : `${rest.length} more`;
  return html(
    'li',
    {},
    html(
      'p',
      {},
      field && html('strong', {}, field),
      ' ',
      html('span', { class: `badge ${fate}` }, fate),
      ` ${causeOf(finding, subject)}`,
    ),
    list(hits.slice(0, HITS_AT_FIRST)),
    rest.length > 0 && html('details', {}, html('summary', {}, more), list(rest)),
    ...remedyOf(finding, subject),
  );
}

function summaryOf({ findings, count }: Findings): string {
  if (count === 0) return 'Nothing in the original matches.';
  const listed = findings.reduce((sum, finding) => sum + finding.count, 0);
  return `${counted(count, 'hit')}${listed < count ? `, of which ${number(listed)} are listed. Type more to narrow them` : ''}.`;
}

/** A search of the whole original, which says of each hit what became of it. */
export function finderOf(subject: Subject): HTMLElement {
  const input = html('input', {
    id: 'find',
    type: 'search',
    placeholder: 'A name, a path or a value',
    autocomplete: 'off',
  });
  const status = html('p', { role: 'status', class: 'quiet' });
  const list = html('ul', { id: 'findings', 'aria-label': 'Hits' });
  let timer = 0;
  const search = async (): Promise<void> => {
    clearTimeout(timer);
    const text = input.value.trim();
    update(status, text && 'Searching…');
    if (!text) return list.replaceChildren();
    const found = await read<Findings>(`${subject.route}/find?${new URLSearchParams({ text })}`, subject.signal).catch(
      messageOf,
    );
    if (text !== input.value.trim()) return;
    update(status, typeof found === 'string' ? found : summaryOf(found));
    list.replaceChildren(...(typeof found === 'string' ? [] : found.findings.map((each) => findingOf(each, subject))));
  };
  input.addEventListener('input', () => {
    clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_MS);
  });
  input.addEventListener('keydown', ({ key }) => key === 'Enter' && void search());
  return html('section', { class: 'finder' }, html('label', { for: 'find' }, 'Find a field'), input, status, list);
}
