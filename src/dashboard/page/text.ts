// Text from outside is shown in the order in which it is written: https://www.unicode.org/reports/tr9/

const CONTROL = '\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069';
const RIGHT_TO_LEFT =
  '\\u0590-\\u061b\\u061d-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}';
const HAS_DIRECTED = new RegExp(`[${CONTROL}${RIGHT_TO_LEFT}]`, 'u');
/** A character that changes the direction of text, or what lies within one JSON string, so that its brackets pair up. */
const STRETCH = new RegExp(`[${CONTROL}]|[^"\\\\\\n${CONTROL}]+`, 'gu');
const IS_CONTROL = new RegExp(`^[${CONTROL}]$`, 'u');

function isolated(text: string): HTMLElement {
  const element = document.createElement('bdi');
  element.textContent = text;
  if (IS_CONTROL.test(text)) element.dataset.code = text.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return element;
}

/** The text, with each part that could reorder its neighbours set apart. No character is added or lost. */
export function inOrder(text: string): (string | Node)[] {
  if (!HAS_DIRECTED.test(text)) return [text];
  const parts: (string | Node)[] = [];
  let done = 0;
  for (const { 0: stretch, index } of text.matchAll(STRETCH)) {
    if (!HAS_DIRECTED.test(stretch)) continue;
    parts.push(text.slice(done, index), isolated(stretch));
    done = index + stretch.length;
  }
  return [...parts, text.slice(done)];
}
