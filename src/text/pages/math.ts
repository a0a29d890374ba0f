// Writes formulas as the TeX that they were made from, or in plain notation, and spells out raised and lowered text.
import { grouped, linear } from './mathml.ts';
import type { Page } from './parse.ts';
import { around, beside, type Element, holds, kind, rawText, type Test, textOf, within } from './tree.ts';

/** These draw a formula, and mostly hold its MathML beside the drawing: KaTeX, MathJax, MediaWiki. */
const DRAWING = /(?:^|\s)(?:katex|MathJax(?:_CHTML|_SVG|_Preview)?|mwe-math-element)(?:\s|$)/;
/** Where a drawing with no MathML, or a wrapper of it, may have the formula's source. */
const SOURCES = ['data-math', 'data-latex', 'data-tex', 'data-expr'];
/** Ordinals and signs such as ® read the same on the line. */
const SAME_ON_THE_LINE = /^(?:st|nd|rd|th|[®™©℠*†‡]+)$/;

/** Some pages give a drawing's class to a whole text that has formulas in it. */
const isDrawing: Test = (element) =>
  (element.tag === 'mjx-container' || DRAWING.test(element.look)) && !holds(element, kind('p'));

export function writeFormulas({ all }: Page): void {
  const drawings = new Set(all.filter(isDrawing));
  const isOuter: Test = (element) => drawings.has(element);
  const replace = (element: Element, formula: string, block = false): void => {
    // A space keeps the formula from running into a number or a word beside it.
    const gap = (step: -1 | 1): string => {
      const node = beside(element, step);
      return typeof node === 'string' && /[\p{L}\p{N}]/u.test(node.at(Math.min(step, 0)) ?? '') ? ' ' : '';
    };
    element.replace(gap(-1) + formula + gap(1), block ? 'p' : 'span');
  };

  for (const element of all) {
    const { type, text, alttext = '', display } = element.attributes;
    if (element.tag === 'script' && type?.startsWith('math/tex')) {
      // MathJax 2 puts its drawings just before the source.
      for (let drawn = element.previous; drawn?.look.includes('MathJax'); drawn = drawn.previous) drawn.remove();
      replace(element, `$${textOf(text)}$`);
    } else if (element.tag === 'math') {
      // `alttext` is mostly TeX, but may as well be a word such as "formula".
      const isCaption = /^\p{L}{3}[\p{L}\d ]*$/u.test(alttext) && element.children.length > 0;
      const [source] = within(element, ({ attributes }) => attributes.encoding === 'application/x-tex');
      const tex = textOf(source) || (isCaption ? '' : alttext);
      let whole = element;
      for (let outer = around(whole, isOuter); outer; outer = around(whole, isOuter)) whole = outer;
      replace(whole, tex ? `$${tex}$` : textOf(linear(element)), display === 'block');
    }
  }
  for (const drawing of drawings)
    if (isDrawing(drawing) && !around(drawing, isOuter)) replace(drawing, describe(drawing));
}

/** A drawing's characters are placed by style, so that 3/8 may read as 83. Where they are all we have, we say so. */
function describe(drawing: Element): string {
  const text = textOf(drawing).replaceAll('\u200b', '');
  // A wrapper that holds more than the drawing is not the formula's.
  for (let outer: Element | undefined = drawing; outer?.size === drawing.size; outer = outer.parent) {
    const source = SOURCES.map((name) => outer?.attributes[name]).find(Boolean);
    if (source) return `$${source}$`;
    if (outer.previous || outer.next) break;
  }
  const label =
    drawing.attributes['aria-label'] ?? within(drawing, ({ attributes }) => !!attributes.alt)[0]?.attributes.alt;
  const plain = [...text].length === 1 || drawing.children.length === 0;
  return label || (plain ? text : `[formula, without its layout${text && ': '}${text}]`);
}

/** The sign for an element that is raised or lowered, by its tag, its class or its style. */
function signOf({ tag, look, size }: Element): '^' | '_' | undefined {
  if (tag === 'sup' || tag === 'sub') return tag === 'sup' ? '^' : '_';
  if (!look.includes('su')) return undefined;
  const span = tag === 'span';
  if (/\bsuperscript\b/.test(look) || (span && /(?:^|\s)sup(?:\s|$)|align(?:-|: *)super\b/.test(look))) return '^';
  // The class `sub` is as often a subtitle's, which has more to say.
  const short = span && /(?:^|\s)sub(?:\s|$)/.test(look) && size <= 3;
  return /\bsubscript\b/.test(look) || short || (span && /align(?:-|: *)sub\b/.test(look)) ? '_' : undefined;
}

export function writeScripts({ all }: Page): void {
  for (const element of all) {
    const sign = signOf(element);
    const text = sign && textOf(element);
    // DocBook puts a `sup` and a class on the same text.
    const twice = text && element.parent?.size === element.size && signOf(element.parent) === sign;
    if (!text || twice || (sign === '^' && SAME_ON_THE_LINE.test(text))) continue;
    const runsOn = /^[\p{L}\p{N}]|^\.\d/u.test(rawText(beside(element, 1)));
    const bare = /^\[.*\]$/.test(text) || (grouped(text) === text && !runsOn);
    element.nodes = [bare ? sign : `${sign}(`, ...element.nodes, bare ? '' : ')'];
    for (const child of element.children) child.place++;
    element.words = true;
  }
}
