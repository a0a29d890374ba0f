// Writes what a form says: the value of each field, and the state of each box. Hidden fields and passwords stay out.
import type { Page } from './parse.ts';
import { around, beside, Element, isCell, kind, rawText, textOf, within } from './tree.ts';

const UNREAD_TYPE = /^(?:hidden|password|file|image|submit|reset|button)$/;
const [isLabel, isOption] = [kind('label'), kind('option')];
const isField = kind('input select textarea progress meter checkbox radio switch');

export function writeFields({ all }: Page): void {
  const labels = new Map(all.filter(isLabel).map((label) => [label.attributes.for, label]));
  const fields = all.filter(isField);
  // Bare words name the box before them if some follow the last box, and otherwise the box after them.
  const namesFollow = new Map(fields.filter(stateOf).map((box) => [box.parent, textOf(beside(box, 1)) !== '']));
  for (const field of fields) {
    const { id, 'aria-label': name } = field.attributes;
    const label = around(field, isLabel) ?? (id ? labels.get(id) : undefined);
    const state = stateOf(field);
    const named = label || !name ? '' : name;
    if (state) {
      const own = textOf(field) || named;
      // Between two labels, a mark would belong to either.
      const apart = label?.size && !own && !around(field, isCell);
      field.replace(apart ? '' : ` ${state} ${own} `);
      if (!label && !own) field.nodes.splice(namesFollow.get(field.parent) ? 0 : 1, 0, new Element('line-end'));
      if (apart) label.nodes = [`${state} `, ...label.nodes];
      if (apart) label.tag = 'p';
    } else if (field.tag === 'textarea' && rawText(field).trim().includes('\n')) {
      field.replace(rawText(field).replace(/^\r?\n/, ''), 'pre');
      field.caption = named;
    } else if (/^(?:input|select|textarea|progress|meter)$/.test(field.tag)) {
      const value = valueIn(field);
      field.replace(value && ` ${named} ${value} `, 'label');
    }
  }
}

/** Scripts keep a real field out of sight beside the one that they draw. */
const isUnread = ({ attributes: { type = '', hidden, autocomplete = '', 'aria-hidden': unseen } }: Element): boolean =>
  UNREAD_TYPE.test(type.toLowerCase()) ||
  hidden !== undefined ||
  unseen === 'true' ||
  autocomplete.includes('password');

function stateOf(field: Element): string | undefined {
  const { type = '', role, checked, 'aria-checked': drawn } = field.attributes;
  const box = field.tag === 'input' ? type.toLowerCase() : drawn && role;
  if (!/^(?:checkbox|radio|switch)$/.test(box ?? '') || isUnread(field)) return undefined;
  const mark = drawn === 'mixed' ? '-' : checked !== undefined || drawn === 'true' ? 'x' : ' ';
  return box === 'radio' ? `(${mark})` : `[${mark}]`;
}

function valueIn(field: Element): string {
  const { value = textOf(field), max, multiple } = field.attributes;
  if (field.tag !== 'select') {
    const scale = field.tag !== 'input' && max ? ` of ${max}` : '';
    return value && !isUnread(field) && !/display: *none/.test(field.look) ? `[${value}${scale}]` : '';
  }
  const options = within(field, isOption);
  const marked = options.filter(({ attributes }) => attributes.selected !== undefined);
  const selected = new Set(marked.length > 0 || multiple !== undefined ? marked : options.slice(0, 1));
  const nameOf = (option: Element): string => textOf(option) || (option.attributes.label ?? '');
  const others = options.flatMap((option) => (selected.has(option) ? [] : nameOf(option) || []));
  const chosen = [...selected].map((option) => `[${nameOf(option)}]`).join(' ');
  return others.length > 0 ? `${chosen} (other options: ${others.join(', ')})` : chosen;
}
