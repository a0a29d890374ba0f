// Writes MathML in plain notation.
import { type Element, textOf } from './tree.ts';

/** In brackets, unless it is one number or one letter. */
export const grouped = (text: string): string => (/^(?:\d+(?:\.\d+)?|.?)$/u.test(text) ? text : `(${text})`);

/** A base needs no brackets if it is a name, or has them already. */
const asBase = (text: string): string => (/^(?:\p{L}+|\([^()]*\))$/u.test(text) ? text : grouped(text));

/** These bind less tightly than a fraction or a power. */
const LOOSE_OPERATOR = /^[-+−±=≠≈<>≤≥,;.()]$/;
const SCRIPTED = /^m(?:su[bp]|subsup|under|over|underover|frac|root|multiscripts)$/;

export function linear(element: Element): string {
  const { tag, children, attributes } = element;
  const parts = children.map(linear);
  const [first = '', second = '', third = ''] = parts.map((part) => part.trim());
  switch (tag) {
    case 'annotation':
    case 'annotation-xml':
    case 'mphantom':
      return '';
    case 'mfrac':
      return /^0(?:[a-z]+)?$/.test(attributes.linethickness ?? '')
        ? `${first} choose ${second}`
        : `${grouped(first)}/${grouped(second)}`;
    case 'mover':
      return second.length === 1 && !/\w/.test(second)
        ? `${asBase(first)}${second}`
        : `${asBase(first)}^${grouped(second)}`;
    case 'msup':
      return `${asBase(first)}^${grouped(second)}`;
    case 'msub':
    case 'munder':
      return `${asBase(first)}_${grouped(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${asBase(first)}_${grouped(second)}^${grouped(third)}`;
    case 'mmultiscripts':
      return multiscripts(children, parts);
    case 'msqrt':
      return `sqrt(${row(children, parts)})`;
    case 'menclose':
      // Its notation names what is drawn on it: a bar, a box, a stroke through it.
      return `${attributes.notation ?? 'longdiv'}(${row(children, parts)})`;
    case 'mroot':
      return `${asBase(first)}^(1/${grouped(second)})`;
    case 'mfenced':
      return `${attributes.open ?? '('}${parts.join(', ')}${attributes.close ?? ')'}`;
    case 'mtable':
      return `[${parts.join('; ')}]`;
    case 'mtr':
      return parts.join(', ');
    case 'mspace':
      return ' ';
    case 'mtext':
      return ` ${textOf(element)} `;
    default:
      // The invisible operators stand for "times" and "applied to".
      return children.length > 0 ? row(children, parts) : textOf(element).replace(/[\u2061-\u2064]/g, ' ');
  }
}

/** A space keeps 2 beside 1/2 from reading as 21/2, and brackets keep what follows a fraction out of its denominator. */
function row(children: Element[], parts: string[]): string {
  const written = parts.map((part, at) => {
    const name = children[at]?.tag ?? '';
    const alone = [children[at - 1], children[at + 1]].every(
      (beside) => !beside || LOOSE_OPERATOR.test(textOf(beside)),
    );
    if (name === 'mfrac' && !alone) return ` (${part}) `;
    return (SCRIPTED.test(name) || name === 'mrow' || part.length > 1) && !alone ? ` ${part} ` : part;
  });
  return written.join('');
}

/** After the base come pairs of a subscript and a superscript, and after `mprescripts` those that stand before it. */
function multiscripts(children: Element[], parts: string[]): string {
  const split = children.findIndex(({ tag }) => tag === 'mprescripts');
  const scripts = (list: string[]): string => list.map((part, at) => part && '_^'[at % 2] + grouped(part)).join('');
  const [before, after] = split < 0 ? [[], parts.slice(1)] : [parts.slice(split + 1), parts.slice(1, split)];
  return `${scripts(before)} ${asBase(parts[0] ?? '')}${scripts(after)}`;
}
