// What a page says by colour or by a stroke: that a text no longer holds, or that a line is added or deleted.
import { ADDED, CHANGE_END, DELETED, withoutMarks, wrap } from './spacing.ts';
import { type Element, kind, type Test } from './tree.ts';

/** Not `hover:line-through` or `no-strike`. */
const STRUCK =
  /(?:^|\s)(?!no[nt]?-)[\w!-]{0,40}?(?:line-?through|strike(?:-?(?:through|thru|out))?|struck|crossed-?out)(?:_[\w-]{0,30})?(?:[\s;!]|$)|decoration(?:-line)?:[^;]{0,60}line-through/i;
const hasStroke = kind('del s strike');

export const isStruck: Test = (element) => hasStroke(element) || (element.look !== '' && STRUCK.test(element.look));

const CHANGE =
  /(?:^|[\s_-])(?:diff|line)?(?:(add(?:ed|ition)?|ins(?:ert(?:ed|ion)?)?)|del(?:et(?:ed?|ion))?|rem(?:ov(?:ed?|al))?)(?:-?(?:line|code|row))?(?:[\s_]|$)|(?:line|diff)\S{0,30} ?(?:(new|plus)|old|minus)(?:\s|$)|\s(?:(\+{1,2})|-{1,2})(?:\s|$)/i;
const CHANGE_ATTRIBUTE = /^data-.*(?:diff|change|type|marker|status|state|kind|op$|sign)/;
const FLAG_ATTRIBUTE = /^data-(?:.*-)?(?:add|ins|del|remove)(?:ed|d|erted|eted)?(?:-line)?$/;

/** The sign of a line that its tag, a class or an attribute marks as added or deleted. */
export function signOf({ tag, look, attributes }: Element): '+' | '-' | undefined {
  if (tag === 'ins' || tag === 'del') return tag === 'ins' ? '+' : '-';
  // A highlighter gives these to lines that have their signs already.
  if (/\btoken |hljs-/.test(look)) return undefined;
  let said = look;
  for (const name in attributes) {
    if (FLAG_ATTRIBUTE.test(name)) said += attributes[name] === 'false' ? '' : ` ${name}`;
    else if (CHANGE_ATTRIBUTE.test(name)) said += ` ${attributes[name]}`;
  }
  const match = said && CHANGE.exec(said);
  return match ? ((match[1] ?? match[2] ?? match[3]) ? '+' : '-') : undefined;
}

/** Marks the code of an element, line by line, for `withSigns`. */
export function markChange(code: string, element: Element): string {
  const sign = signOf(element);
  const struck = isStruck(element) ? code.replace(/.+/g, (line) => wrap(line, '~~')) : code;
  return sign ? struck.replace(/.+/g, `${sign === '+' ? ADDED : DELETED}$&${CHANGE_END}`) : struck;
}

/** Gives a sign to each line that is marked from end to end, unless the page has written the signs itself. */
export function withSigns(code: string, language: string): string {
  if (!code.includes(CHANGE_END)) return code;
  const lines = code.split('\n').map((line) => {
    const marked = line.trim();
    const whole = marked.endsWith(CHANGE_END) && !(marked.includes(ADDED) && marked[0] === DELETED);
    const sign = whole && marked[0] === ADDED ? '+' : whole && marked[0] === DELETED ? '-' : '';
    return { sign, text: withoutMarks(line) };
  });
  const changed = lines.filter(({ sign }) => sign);
  // A deleted item of a list begins with a dash of its own.
  const mayBeList = changed.every(({ sign, text }) => sign === '-' && text.startsWith('- ')) && language !== 'diff';
  const signed = changed.length === 0 || (!mayBeList && changed.every(({ sign, text }) => text.startsWith(sign)));
  return lines.map(({ sign, text }) => (signed || !text ? text : (sign || ' ') + text)).join('\n');
}
