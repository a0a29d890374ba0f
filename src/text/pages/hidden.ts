// Brings out the content that a page shows only after a click or a script.
import { KEPT_DEPTH, type Page } from './parse.ts';
import { around, type Element, holds, kind, rawText, type Test, textOf, within } from './tree.ts';

const isBlock = kind('p pre td li dd h1 h2 h3');
const [isCode, isTab, isTemplate] = [kind('pre code'), kind('tab'), kind('template')];
const isTabList: Test = ({ look, attributes }) =>
  attributes.role === 'tablist' || /tabbed-labels|\bnav-tabs/.test(look);
const isPanel: Test = ({ look, attributes }) =>
  attributes.role === 'tabpanel' || /tabbed-block|\btab-pane\b/.test(look);

export function revealHidden({ all }: Page): void {
  placeStreamedParts(all);
  for (const template of all) if (isTemplate(template) && !isContent(template)) template.remove();
  for (const list of all.filter(isTabList)) nameTabPanels(list);
}

/** A template with blanks to fill, or with no more than an icon or a label, is a script's material. */
function isContent(template: Element): boolean {
  if (template.attributes.shadowrootmode) return true;
  const blanksIn = (element: Element): number => rawText(element).split(/\{\{|\$\{/).length - 1;
  if (blanksIn(template) > within(template, isCode).reduce((sum, code) => sum + blanksIn(code), 0)) return false;
  return holds(template, isBlock) || /\p{L}[.!。](?:\s|$)/u.test(rawText(template, ' '));
}

/** React sends a slow part after the page as `S:n`, for the place that `B:n` or `P:n` holds. */
function placeStreamedParts(all: Element[]): void {
  const places = new Map<string | undefined, Element>();
  for (const part of all) {
    const { id, hidden } = part.attributes;
    if (isTemplate(part)) places.set(id, part);
    if (hidden === undefined || !id?.includes('S:')) continue;
    const boundary = places.get(id.replace('S:', 'B:'));
    const place = boundary ?? places.get(id.replace('S:', 'P:'));
    if (!place || !isTemplate(place) || !hasRoomFor(place, part)) continue;
    if (boundary) removeFallback(boundary);
    // Rows come in a table of their own, since they cannot stand in a div.
    place.remove();
    Object.assign(place, { nodes: part.nodes, children: part.children, blocks: part.blocks });
    for (const child of part.children) child.parent = place;
    for (let outer: Element | undefined = place; outer; outer = outer.parent) outer.size += part.size;
    part.remove();
  }
}

/** Parts within parts must not make a loop, or a tree too deep to walk. */
function hasRoomFor(place: Element, part: Element): boolean {
  let depth = 0;
  return !around(place, (outer) => outer === part || ++depth > KEPT_DEPTH);
}

/** What stands between the place and the comment that ends it is a sign such as "Loading…". */
function removeFallback({ parent, place, next }: Element): void {
  let end = next;
  while (end && end.tag !== '/$' && !isTemplate(end)) end = end.next;
  if (end?.tag !== '/$') return;
  for (let each = next; each && each !== end; each = each.next) each.remove();
  parent?.nodes.fill('', place + 1, end.place);
}

/** Moves each tab's name to the top of its panel, where the panels follow the list of tabs or a wrapper of it. */
function nameTabPanels(list: Element): void {
  const marked = within(list, isTab);
  const tabs = marked.length > 0 ? marked : list.children;
  const next = list.next ?? list.parent?.next;
  const panels: Element[] = [];
  let panel = next && !isPanel(next) ? next.children[0] : next;
  for (; panel && isPanel(panel) && panels.length <= tabs.length; panel = panel.next) panels.push(panel);
  if (panels.length !== tabs.length) return;
  panels.forEach((each, at) => {
    each.caption = `**${textOf(tabs[at])}**`;
    tabs[at]?.remove();
  });
  // Tabs that need no script are switched by radio buttons.
  for (let input = list.previous; input?.tag === 'input'; input = input.previous) input.remove();
}
