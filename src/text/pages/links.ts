// Gives links, images and embedded things their true addresses.
import type { Page } from './parse.ts';
import { around, type Element, isHeading, isLink, kind, type Test, textOf, within } from './tree.ts';

/** Making links absolute may add this many times the page's own length, and this many characters besides. */
const MAX_GROWTH = { times: 4, chars: 65_536 };
/** Where a script finds the address of what it loads late. */
const LAZY_SOURCE = /^data-(?:[\w-]*-)?(?:src|original|lazy)$/;

const isEmbed = kind('iframe frame video audio embed object');
const isLazy = (name: string): boolean => LAZY_SOURCE.test(name);
const [isSource, isFigure] = [kind('source'), kind('figure')];

/** Makes the addresses absolute, unless a long base would make the page many times longer. */
export function resolveLinks({ all }: Page, url: string | undefined, pageLength: number): void {
  const linking = all.filter((element) => isLink(element) || element.tag === 'img' || isEmbed(element));
  const full = baseOf(all, url);
  const base =
    full && full.length * linking.length <= pageLength * MAX_GROWTH.times + MAX_GROWTH.chars ? full : undefined;

  for (const element of linking) {
    const { tag, attributes, parent } = element;
    const { href = '', alt, title, 'aria-label': label } = attributes;
    const description = textOf(alt || title || label);
    if (tag === 'a') {
      // A link within the page is short as it is, and in a heading it leads only to that heading.
      const inPage = href.startsWith('#');
      attributes.href = inPage ? (around(element, isHeading) ? '' : href) : resolve(href, base);
    } else if (parent?.tag === 'noscript' && parent.previous?.tag === 'img') {
      // It stands in for the lazy image before it.
      element.remove();
    } else if (tag === 'img') {
      // An image without a description tells a reader of text nothing, unless it is one of the page's own pictures.
      const shown =
        description || around(element, isFigure) || (alt === undefined && Object.keys(attributes).some(isLazy));
      element.attributes = { alt: description, src: shown ? resolve(sourceOf(element), base) : '' };
    } else if (isUnseen(element) || (parent?.size === 0 && !parent.caption && /display: *none/.test(parent.look))) {
      element.remove();
    } else {
      const address = [element, ...within(element, isSource)].map(sourceOf).find(Boolean);
      const target = resolve(address, base);
      if (target) element.nodes = [` [${tag}${description && ': '}${description}](${target}) `, ...fallbackIn(element)];
    }
  }
}

/** A player holds a plea for a newer browser, which is of use only if it has a link. */
const fallbackIn = ({ tag, links, nodes }: Element): Element['nodes'] => (links > 0 || tag === 'object' ? nodes : []);

/** As a counter of visits is. A sound has no picture. */
const isUnseen: Test = ({ tag, look, attributes: { width, height, hidden, 'aria-hidden': unseen } }) =>
  tag !== 'audio' &&
  (hidden !== undefined ||
    unseen === 'true' ||
    [width, height].some((size) => /^[01](?:px)?$/.test(size ?? '')) ||
    /display: *none|visibility: *hidden|[\s;](?:width|height): *[01](?:px)?\s*(?:;|$)/.test(look));

/** The address that a browser would load in the end. */
function sourceOf(element: Element): string | undefined {
  const { attributes, parent } = element;
  const lazy = Object.keys(attributes).find((name) => isLazy(name) && /[./]/.test(attributes[name] ?? ''));
  if (lazy) return attributes[lazy];
  const { src = attributes.data ?? '' } = attributes;
  const setOf = ({ attributes: of }: Element): string | undefined =>
    of['data-srcset'] ?? of['data-lazy-srcset'] ?? of.srcset;
  // The image of a `picture` is mostly the same as its sources, in an older format.
  const [source] = parent?.tag === 'picture' ? parent.children : [];
  const first = source?.attributes.srcset && /\.(?:png|jpe?g)\b/i.test(src) ? undefined : source;
  const set = (setOf(element) ?? (first && setOf(first)) ?? '').trim();
  const candidates = set.split(/,\s+|(?<=\s[\d.]{1,9}[wx]),/).map((candidate) => candidate.split(/\s+/));
  // `src` is the image for an ordinary screen, unless the set has another.
  const onlyDenser = candidates.every(([, size = '']) => /^(?:[2-9]|1\.\d+)x$/.test(size)) && /^(?!data:)./.test(src);
  return !set || onlyDenser || candidates.some(([each]) => each === src) ? src : candidates.at(-1)?.[0];
}

/** Names the address that a page sends its reader on to. */
export function redirectIn({ all }: Page, url: string | undefined): string {
  const refresh = all.find(
    ({ tag, attributes }) => tag === 'meta' && /^refresh$/i.test(attributes['http-equiv'] ?? ''),
  );
  const address = /^[\s\d.]*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(
    refresh?.attributes.content?.slice(0, 4000) ?? '',
  );
  const target = resolve(address?.[1], baseOf(all, url));
  return target && `This page redirects to ${target}`;
}

function baseOf(all: Element[], url: string | undefined): string | undefined {
  const declared = all.find(({ tag, attributes }) => tag === 'base' && attributes.href)?.attributes.href;
  return resolve(declared, url) || url;
}

/** Empty for a reference that is content or code rather than an address. */
function resolve(reference: string | undefined, base: string | undefined): string {
  if (!reference) return '';
  const target = URL.parse(reference, base)?.href ?? reference.trim().replace(/\s/g, '%20');
  return /^(?:data|javascript|vbscript|blob|about):/i.test(target) ? '' : target.replace(/[()]/g, '\\$&');
}
