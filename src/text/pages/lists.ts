import { indent, LINE, paragraph, tidy } from './spacing.ts';
import { around, type Element, kind } from './tree.ts';

/** Each level indents every line inside it, so deeper lists and quotations are not indented further. */
const MAX_INDENTS = 10;
const NUMBERING = /(lower|upper)[-_]?(alpha|latin|roman)|list-(?:style[\w-]*: *)?(decimal|alpha|roman)/;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

const isList = kind('ul ol menu');
const isListPart = kind('ul ol menu li td th');
const isIndented = kind('ul ol menu blockquote');

function isTooDeep(element: Element): boolean {
  let indents = 0;
  for (let outer = around(element, isIndented); outer; outer = around(outer, isIndented)) indents++;
  return indents >= MAX_INDENTS;
}

export function writeQuotation(content: string, quotation: Element): string {
  return paragraph(isTooDeep(quotation) ? content : tidy(content).replace(/^(?=[\s\S])/gm, '> '));
}

export function writeList(content: string, list: Element): string {
  const outer = around(list, isListPart);
  if (outer?.tag === 'li') return LINE + content + LINE;
  // Editors put an inner list beside its item, and browsers indent it all the same.
  if (!outer || !isList(outer) || isTooDeep(list)) return paragraph(content);
  return LINE + indent(`\n${tidy(content)}`, outer.tag === 'ol' ? 3 : 2).slice(1) + LINE;
}

export function writeItem(content: string, item: Element): string {
  const bullet = bulletOf(item);
  const text = tidy(content);
  if (bullet === '- ' && text === '') return '';
  return LINE + bullet + indent(text, isTooDeep(item) ? 0 : Math.min(bullet.length, 4)) + LINE;
}

/** The number of the last item of each list. */
const lastNumbers = new WeakMap<Element, number>();

function bulletOf(item: Element): string {
  const list = around(item, isList);
  const type = list && (typeOf(item) ?? typeOf(list) ?? (list.tag === 'ol' ? '1' : undefined));
  if (!list || !type) return '- ';
  const given = (value = ''): number | undefined => (/^\s*-?\d{1,9}\s*$/.test(value) ? Number(value) : undefined);
  const step = list.attributes.reversed === undefined ? 1 : -1;
  const last = lastNumbers.get(list);
  const first = (): number =>
    given(list.attributes.start) ?? (step < 0 ? list.children.filter(({ tag }) => tag === 'li').length : 1);
  const number = given(item.attributes.value) ?? (last === undefined ? first() : last + step);
  lastNumbers.set(list, number);
  if (type === '1' || number < 1 || number > 3999) return `${number}. `;
  const letters = /i/i.test(type) ? roman(number) : alphabetic(number);
  return `${/[AI]/.test(type) ? letters.toUpperCase() : letters}. `;
}

/** As the attribute `type` gives it: `1`, `a`, `A`, `i` or `I`. A style overrules the attribute. */
function typeOf({ look, attributes: { type = '' } }: Element): string | undefined {
  const [, size, cased, bare] = NUMBERING.exec(look) ?? [];
  const name = cased ?? bare;
  if (!name) return /^[1aAiI]$/.test(type) ? type : undefined;
  const letter = name === 'decimal' ? '1' : name === 'roman' ? 'i' : 'a';
  return size === 'upper' ? letter.toUpperCase() : letter;
}

const alphabetic = (number: number): string =>
  number > 0 ? alphabetic(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : '';

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, each]) => each <= number) ?? [];
  return value ? letters + roman(number - value) : '';
}
