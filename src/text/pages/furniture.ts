// Removes what is known to be the site's and not the page's: its menus, and the links in its header and footer. Even
// there a sentence stays, since a stray line costs less than a lost one.
import type { Page } from './parse.ts';
import { around, type Element, holds, isBlock, isHeading, isLink, kind, type Test, textOf } from './tree.ts';

const isMain = kind('main');
const isArticle = kind('main article');
const isNavigation = kind('nav navigation search menubar');
const isHeaderTag = kind('header banner');
const isHeader: Test = (element) => isHeaderTag(element) || element.look.includes('masthead');
const isFooter = kind('footer contentinfo');
const isAside = kind('aside complementary');
const isBox = kind('div ul ol aside table form dialog details span a');
const isAlert = kind('alert status note alertdialog');
const opensContent = kind('main article section blockquote figure table');
const isParagraph = kind('p li td dd');
const isContent = kind('main article pre');

const INTRUDER_NAME =
  /(?:^|\s)(?:ads?|ad-(?:slot|banner|container)|advert|advertisement|skip-?(?:link|nav)|cookies?-(?:banner|bar|notice|consent|popup)|consent-banner|onetrust-\S+)(?:\s|$)/i;
/** These lead around the site, wherever they stand. */
const GUIDE_NAME =
  /side-?bar|nav(?:bar|header|footer|path)\b|breadcrumb|pag(?:er|ination)\b|(?<!(?:card|panel|modal|table)[-_]{1,2})footer\b/i;
const MENU_NAME = /nav(?:igation)?\b/i;
const CONTENTS_NAME = /\btoc\b|table-?of-?contents/i;
const NOTICE_NAME = /(?:foot|end)-?note|admonition|callout|warning|alert|banner|announce|notice|deprecat|outdated/i;
const COPYRIGHT = /©|copyright|all rights reserved/i;

/** In characters. A text in a header, a footer or a menu stays if it has more than so many outside its links. */
const SIZE = { header: 1, footer: 15, menu: 30, intruder: 600, page: 200 };
/** A menu is mostly links. */
const LINKED_SHARE = 0.6;

type Place = 'header' | 'footer' | 'menu';

interface Seen {
  /** The page has marked where its content is. */
  hasMain: boolean;
  /** The content has had a heading. */
  title: boolean;
  /** The last text was a heading. */
  heading: boolean;
}

export function removeFurniture({ root, all }: Page): void {
  for (const element of all) if (isControl(element)) element.remove();
  // A `main` with next to nothing in it is a shell that scripts were to fill.
  const hasMain = all.some((element) => isMain(element) && element.size > SIZE.menu);
  const found: [Element, Place][] = [];
  const seen: Seen = { hasMain, title: false, heading: false };

  const visit = (parent: Element, inContent: boolean): void => {
    for (const element of parent.nodes) {
      if (typeof element === 'string') seen.heading &&= element.trim() === '';
      else if (isHeading(element)) {
        seen.heading = !hasMain || inContent;
        seen.title ||= !hasMain || !!around(element, isArticle);
      } else if (element.nodes.length > 0) {
        const name = isBox(element) || isNavigation(element) ? nameOf(element) : '';
        const place = isMenu(element, name, inContent, seen) ? 'menu' : !inContent && frameOf(element, seen);
        if (isIntruder(element, name)) element.remove();
        else if (place && !holdsPage(element)) found.push([element, place]);
        else visit(element, inContent || opensContent(element) || element.attributes.hidden !== undefined);
      }
    }
  };
  visit(root, false);

  // A table of contents or a site map is nothing but navigation.
  const left = found.reduce(
    (size, [{ linked }]) => size - linked,
    root.children.reduce((size, each) => size + each.size, 0),
  );
  const bare = root.nodes.every((node) => typeof node !== 'string' || node.trim() === '');
  if (bare && left < Math.min(SIZE.page, root.size / 4) && !all.some(isArticle)) return;
  for (const [element, place] of found) clear(element, place);
}

const isIntruder = (element: Element, name: string): boolean =>
  element.size < SIZE.intruder && INTRUDER_NAME.test(name) && !holds(element, isContent);

/** As a header does whose end tag is missing. */
const holdsPage: Test = (element) =>
  (element.size - element.linked > SIZE.intruder && !isMostlyLinks(element)) || holds(element, isArticle);

const isProse: Test = (element) => isParagraph(element) && element.size - element.linked > SIZE.menu;
const isMostlyLinks: Test = ({ size, linked }) => linked > size * LINKED_SHARE;

function isMenu(element: Element, name: string, inContent: boolean, seen: Seen): boolean {
  const guide = GUIDE_NAME.test(name);
  const contents = CONTENTS_NAME.test(name) && !holds(element, leadsAway);
  if (!guide && !contents && !isNavigation(element) && !MENU_NAME.test(name)) return false;
  // The links that a heading has under it, or that an article holds, are what the page is there for.
  let { next } = element;
  while (seen.heading && next?.size === 0) next = next.next;
  if (seen.heading && (!next || isHeading(next) || isFooter(next) || isNavigation(next)) && !around(element, isTopBar))
    return false;
  const framed = around(element, (outer) => isHeader(outer) || isFooter(outer) || isAside(outer));
  const held = around(element, isArticle) || (!seen.hasMain && holds(element, isHeading));
  if (seen.title && held && !guide && !contents && !framed) return false;
  // A wrapper of both the menu and the page may be named after the menu.
  if (!isNavigation(element) && holds(element, isProse)) return false;
  if (isMostlyLinks(element)) return true;
  const label = element.size < (element.links > 0 ? SIZE.page : SIZE.menu) && !holds(element, kind('p h1 h2 h3'));
  return !inContent && (isNavigation(element) || label);
}

const isTopBar: Test = (element) =>
  isHeader(element) || /^(?:site-)?(?:header|top-?bar)$/.test(element.attributes.id ?? element.look);
const leadsAway: Test = (element) => isLink(element) && !element.attributes.href?.startsWith('#');

/** What frames the content is known by its tag, or by being a bar of links outside the page's `main`. */
function frameOf(element: Element, { hasMain, heading }: Seen): Place | undefined {
  const bar = isMostlyLinks(element) && element.links > 2;
  // A card or a post may have a header and a footer too.
  const site = (): boolean => bar || hasMain || element.depth === 1 || holds(element, isNavigation);
  if (isHeader(element)) return site() ? 'header' : undefined;
  if (isFooter(element)) return site() || COPYRIGHT.test(textOf(element)) ? 'footer' : undefined;
  if (isAside(element) && isMostlyLinks(element) && !holds(element, isProse)) return 'menu';
  // A long list of links, or one under a heading, may be what the page is for.
  if (!bar || !isBox(element) || heading || holds(element, isHeading) || holds(element, isProse)) return undefined;
  const named = /menu|header\b|top-?bar/i.test(nameOf(element)) && element.size < SIZE.intruder;
  return named || (hasMain && !isHeading(element.previous ?? element)) ? 'menu' : undefined;
}

/** Takes the links and labels out of a part of the site. Its notices and sentences stay, and a header's headings. */
function clear(element: Element, given: Place): void {
  const place = isNavigation(element) ? 'menu' : given;
  if (isIntruder(element, element.look)) element.remove();
  const { size, linked, links, blocks, tag, look, nodes } = element;
  const notice =
    (isAlert(element) || NOTICE_NAME.test(look)) &&
    (links <= 2 || !isMostlyLinks(element)) &&
    !holds(element, isNavigation);
  const title = isHeading(element) && (place === 'header' || tag === 'h1');
  if (isContent(element) || title || (notice && (size > linked || size > SIZE.footer))) return;

  // What stands beside the blocks is judged as one line.
  const inner = element.children.filter(
    (child) => child.blocks || isBlock(child) || NOTICE_NAME.test(child.look) || isAlert(child),
  );
  const said = inner.reduce((sum, child) => sum - child.size + child.linked, size - linked);
  const apart = new Set<unknown>(inner);
  const unlinked = nodes.filter((node) => typeof node === 'string' || (!apart.has(node) && node.linked < node.size));
  const line = unlinked.map((node) => textOf(node)).join('');
  const says = said > SIZE[place] && /[\p{L}\p{N}]/u.test(line) && (said > SIZE.page || !COPYRIGHT.test(line));
  if (!says || isHeading(element)) {
    element.nodes = inner;
    for (const child of element.children) if (!apart.has(child)) child.remove();
    if (!blocks || tag === 'table' || tag === 'ol') element.tag = 'div';
  }
  for (const child of inner) clear(child, place);
}

/** Its classes and its label, and its id unless that may have been made from its heading. */
function nameOf(element: Element): string {
  const { class: classes = '', id = '', 'aria-label': label = '' } = element.attributes;
  const names = `${classes} ${isNavigation(element) ? label : ''}`;
  return id && !holds(element, (inner) => isHeading(inner) && (!inner.previous || spells(inner, id)))
    ? `${names} ${id}`
    : names;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const spells = (heading: Element, id: string): boolean => lettersOf(textOf(heading)) === lettersOf(id);

/** Buttons that copy, links that only move within the page, and pleas for JavaScript. */
function isControl(element: Element): boolean {
  const { tag, size, look, attributes } = element;
  if (size > SIZE.page) return false;
  if (tag === 'button') return /^(?:copy(?: code| item path| to clipboard)?|copied!?)$/i.test(textOf(element));
  if (tag === 'noscript') {
    return /^(?=.*(?:enable|disable|activ|aktiv|requir|turn|without|support)).*\bjavascript\b/i.test(textOf(element));
  }
  const inPage = tag === 'a' && (attributes.href?.startsWith('#') || look.includes('headerlink'));
  return tag === 'datalist' || (!!inPage && /^(?:[#¶§🔗\u200b\p{Co}]|Skip to .{1,20})$/u.test(textOf(element)));
}
