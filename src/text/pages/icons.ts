// Spells out what a page says by picture: icons, ticks and the labels of diagrams.
import type { Page } from './parse.ts';
import { around, type Element, kind, rawText, type Test, textOf, within } from './tree.ts';

const LABELS = ['aria-label', 'alt', 'title', 'data-tooltip', 'data-title', 'data-bs-title', 'label'];
/** An icon with no label may have its name in a class of an icon set, or in the address of a sprite. */
const ICON_CLASS =
  /(?:^|[\s#])(?:fa|bi|icon|lucide|octicon|mdi|glyphicon)-(?!solid|regular|light|fw|lg|sm|icon)([a-z][a-z-]*)/;
/** The names that pages give to their own ticks and crosses, as a class or a sprite. */
const TICK_CLASS = /(?:^|[\s#])(yes|no|true|false|check(?:mark)?|tick|cross|(?:un|not-)?supported|partial)(?:\s|$)/;
const FILE_NAME =
  /^(?!data:)(?:[^?#]*\/)?(?![\w-]*(?:spacer|blank|pixel))([\w-]{1,40})\.(?:svg|png|gif|webp)(?:[?#]|$)/;

/** A cell with more text than this has words of its own. The titles of its drawings count. */
const MAX_ICON_CHARS = 100;

const [isNote, isSuperscript, isValue] = [kind('title desc metadata'), kind('sup'), kind('td th dd')];
const isMedia = kind('iframe video audio embed object');
const isIcon: Test = ({ tag, attributes: { role, title, 'aria-label': label } }) =>
  tag === 'i' ? !!(label ?? title) : tag === 'span' ? !!label || role === 'img' : role === 'img' && tag !== 'img';
const isDecoration: Test = ({ tag, attributes }) =>
  tag === 'button' || tag === 'code' || attributes['aria-hidden'] === 'true' || !!attributes.href?.startsWith('#');

type LabelOf = (element: Element) => string;

export function writeIcons({ all }: Page): void {
  const named = new Map(all.flatMap((element) => (element.attributes.id ? [[element.attributes.id, element]] : [])));
  const labelOf: LabelOf = ({ attributes }) => {
    const by = named.get(attributes['aria-labelledby'] ?? '');
    const given = LABELS.map((name) => attributes[name]?.trim()).find(Boolean);
    // Only a leaf is followed, or many icons could each repeat a large part of the page.
    return given ?? (by?.children.length === 0 ? rawText(by).slice(0, 100) : '');
  };

  for (const element of all) if (element.tag === 'svg') replaceDrawing(element, labelOf);
  for (const element of all) if (isValue(element) && element.size < MAX_ICON_CHARS) nameIconsIn(element, labelOf);
  for (const icon of all.filter(isIcon)) {
    const [label, sign] = [labelOf(icon), signOf(icon)];
    // Some icon fonts draw a picture for a word, such as `check_circle`.
    if (!label || label === sign || !/^\S{0,20}$/.test(sign)) continue;
    if (!isDecoration(icon) && !around(icon, isDecoration)) icon.nodes = [` ${sign} (${label}) `];
  }
}

/** Puts a `span` in the place of an `svg`, with its label, its name and the words of a diagram. */
function replaceDrawing(drawing: Element, labelOf: LabelOf): void {
  const { parent, look, attributes } = drawing;
  const notes = within(drawing, isNote);
  const sprite = within(drawing, ({ tag }) => tag === 'use')[0]?.attributes;
  // The label of an icon in a list or a grid is often on an element that holds nothing else.
  const wrapped = parent && /^(?:span|div)$/.test(parent.tag) && !parent.attributes['aria-label'];
  const outer = wrapped && parent.children.length === 1 && parent.size === 0 ? labelOf(parent) : '';
  const label = labelOf(drawing) || textOf(notes.find(({ tag }) => tag === 'title')) || outer;
  for (const note of notes) note.remove();
  const words = textOf(drawing, ' ');
  drawing.replace(words && ` ${words} `);
  drawing.look = `${look} ${sprite?.href ?? sprite?.['xlink:href'] ?? ''}`;
  drawing.attributes = { 'aria-label': label, 'data-icon': attributes['data-icon'] };
}

/** Gives a cell that has no words of its own, apart from the mark of a footnote, the names of its icons. */
function nameIconsIn(cell: Element, labelOf: LabelOf): void {
  const marks = within(cell, isSuperscript)
    .map((mark) => textOf(mark))
    .join('');
  const lettersIn = (text: string): number => text.replace(/[^\p{L}\p{N}]+/gu, '').length;
  if (lettersIn(rawText(cell)) > lettersIn(marks)) return;
  const inner = within(cell, (part) => !isSuperscript(part) && !around(part, isSuperscript));
  const labels = [...inner, cell].map(labelOf).filter(Boolean);
  const named = [...inner, cell].flatMap((part) => nameOf(part) ?? []);
  // Old pages lay out their tables with pictures, so one counts only in a row that begins with a name.
  const files = inner.flatMap(({ attributes }) => FILE_NAME.exec(attributes.src ?? '')?.[1] ?? []);
  const names = [labels, named, cell.parent?.children[0]?.words ? files : []].find(({ length }) => length > 0);
  if (!names || inner.some(isMedia)) return;
  const target = inner.find(({ attributes }) => attributes.href) ?? cell;
  const written = [...new Set(names)].join(', ');
  target.nodes = [marks ? `${written} ${signOf(target)}` : `${signOf(target)} ${written}`];
}

/** What the page's author called an icon that has no label. */
function nameOf({ tag, look, attributes }: Element): string | undefined {
  const own = attributes['data-icon'] || (tag.endsWith('-icon') && attributes.name);
  return own || (ICON_CLASS.exec(look) ?? TICK_CLASS.exec(look))?.[1];
}

/** What an icon shows as text. An icon font's characters, of the private use area, mean nothing without it. */
const signOf = (icon: Element): string => textOf(icon).replace(/[\p{Co}\p{Cf}]/gu, '');
