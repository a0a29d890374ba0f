import type { Figures, Named, Overview } from '../overview.ts';
import { type Child, html, table } from './dom.ts';
import { bytes, number, percent, tokens } from './format.ts';
import { hasAny } from './savings.ts';

const card = (title: string, ...content: Child[]): HTMLElement =>
  html('section', { class: 'card', 'aria-label': title }, html('h2', {}, title), ...content);

const note = (...content: Child[]): HTMLElement => html('p', { class: 'quiet' }, ...content);

const estimateNote = (rows: Named[]): Child =>
  rows.some(({ estimated }) => estimated) && note('≈ is an estimate, worked out from bytes.');

const savingsTable = (heading: string, rows: Named[]): HTMLElement =>
  table(
    [heading, 'Responses', 'Tokens', 'Share'],
    rows.map(({ name, responses, tokensSaved, tokensBefore, estimated }) => [
      name,
      number(responses),
      tokens(tokensSaved, estimated),
      percent(tokensSaved, tokensBefore),
    ]),
  );

function breakdown(title: string, figures: Figures): Child {
  const { hosts, rules } = figures;
  return (
    hasAny(figures) &&
    card(title, savingsTable('Host', hosts), savingsTable('Rule', rules), estimateNote([...hosts, ...rules]))
  );
}

function fetchedBack(rules: Named[]): HTMLElement {
  const title = 'Fetched back most';
  if (rules.length === 0)
    return card(title, note('None. A rule whose originals are often fetched back cuts too much.'));
  return card(
    title,
    table(
      ['Rule', 'Fetches', 'Pruned', 'Tokens'],
      rules.map(({ name, originalsFetched, responses, tokensFetched, estimated }) => [
        name,
        number(originalsFetched),
        number(responses),
        tokens(tokensFetched, estimated),
      ]),
    ),
    note('Readers went back for what these rules cut. They may cut too much.'),
    estimateNote(rules),
  );
}

function unruled(hosts: Overview['unruled']): HTMLElement {
  return card(
    'Hosts with no pack',
    hosts.length > 0 &&
      table(
        ['Host', 'Requests', 'Bytes'],
        hosts.map(({ host, requests, bytes: size }) => [host, number(requests), bytes(size)]),
      ),
    note(
      hosts.length > 0 ? 'Passed through since the proxy started. ' : 'None since the proxy started. ',
      html('code', {}, 'prunewire rules learn'),
      ' drafts a pack from sample responses.',
    ),
  );
}

export const tablesOf = (overview: Overview): Child[] => [
  breakdown('Saved, by host and rule', overview.saved),
  breakdown('Would have saved, by host and rule', overview.wouldHaveSaved),
  fetchedBack(overview.fetchedBack),
  unruled(overview.unruled),
];
