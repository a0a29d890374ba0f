import type { Breakdown, Figures, Named, Overview, Top } from '../overview.ts';
import type { HostTraffic } from '../record/unruled.ts';
import { type Child, html, table } from './dom.ts';
import { bytes, counted, number, percent, tokens } from './format.ts';
import { hasAny } from './savings.ts';

const card = (title: string, ...content: Child[]): HTMLElement =>
  html('section', { class: 'card', 'aria-label': title }, html('h2', {}, title), ...content);

const note = (...content: Child[]): HTMLElement => html('p', { class: 'quiet' }, ...content);

const estimateNote = (rows: Named[]): Child =>
  rows.some(({ estimated }) => estimated) && note('≈ is an estimate, worked out from a sample or from bytes.');

const headingOf = (noun: string, { rows, count }: Top<unknown>): string =>
  count > rows.length ? `${noun}, top ${rows.length} of ${number(count)}` : noun;

/** The rows of a table, which add up to its total. */
const allOf = ({ rows, count, others }: Breakdown): Named[] =>
  others ? [...rows, { ...others, name: counted(count - rows.length, 'other'), ways: [] }] : rows;

/** A row's name, and under it its ways in and what of it is counted apart. */
function nameOf({ name, ways, previewsCompleted, previewsFitted, inputsReduced }: Named): HTMLElement {
  const notes = [
    ways.join() !== 'proxy' && ways.join(', '),
    previewsCompleted > 0 && `${number(previewsCompleted)} made complete`,
    previewsFitted > 0 && `${number(previewsFitted)} fitted to the cap`,
    inputsReduced > 0 && `${number(inputsReduced)} written by the model`,
  ].filter(Boolean);
  return html('span', {}, name, notes.length > 0 && html('small', { class: 'quiet' }, ` ${notes.join(' · ')}`));
}

const savingsTable = (noun: string, breakdown: Breakdown): HTMLElement =>
  table(
    [headingOf(noun, breakdown), 'Responses', 'Tokens', 'Cut'],
    allOf(breakdown).map((each) => [
      nameOf(each),
      number(each.responses),
      tokens(each.tokensSaved, each.estimated),
      each.tokensSaved < 0 ? 'a loss' : percent(each.tokensSaved, each.tokensBefore),
    ]),
  );

function breakdown(title: string, figures: Figures): Child {
  if (!hasAny(figures)) return false;
  const { hosts, rules } = figures;
  return card(title, savingsTable('Host', hosts), savingsTable('Rule', rules), estimateNote(allOf(hosts)));
}

function fetchedBack(rules: Breakdown): HTMLElement {
  const title = 'Fetched back most';
  if (rules.count === 0) return card(title, note('None. Rules that cut too much will show here.'));
  return card(
    title,
    table(
      [headingOf('Rule', rules), 'Responses', 'Fetches', 'Tokens'],
      allOf(rules).map(({ name, originalsFetched, responses, tokensFetched, tokensFetchedApart, estimated }) => [
        name,
        number(responses),
        number(originalsFetched),
        tokens(tokensFetched + tokensFetchedApart, estimated),
      ]),
    ),
    note('A rule whose originals are often fetched back cuts too much.'),
    estimateNote(rules.rows),
  );
}

const hostTable = (noun: string, unit: string, hosts: Top<HostTraffic>): Child =>
  hosts.count > 0 &&
  table(
    [headingOf(noun, hosts), unit, 'Bytes'],
    hosts.rows.map(({ host, count, bytes: size }) => [host, number(count), bytes(size)]),
  );

function unruled({ json, tools, tunnels }: Overview['unruled']): HTMLElement {
  return card(
    'Hosts with no pack',
    hostTable('Host that sent JSON', 'Responses', json),
    hostTable('MCP tool with no rule', 'Results', tools),
    json.count + tools.count > 0
      ? note('No rule cut their JSON. ', html('code', {}, 'prunewire rules learn'), ' drafts one.')
      : note('None has sent JSON.'),
    hostTable('Host not opened', 'Tunnels', tunnels),
    tunnels.count > 0 && note('A tunnel may carry many requests. A pack helps only if they are to a JSON API.'),
  );
}

export const tablesOf = (overview: Overview): Child[] => [
  breakdown('Saved, by host and rule', overview.saved),
  breakdown('Would have saved, by host and rule', overview.wouldHaveSaved),
  fetchedBack(overview.fetchedBack),
  unruled(overview.unruled),
];
