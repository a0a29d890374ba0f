// Parse, filter and stringify: what a careful user would script. The rule comes from the built-in pack, and what it says
// of a key is worked out once, so that a request pays only for the walk.
import { choose } from '../../dist/engine/policy/choose.js';
import { parseTarget } from '../../dist/http/target.js';
import { Plan } from '../../dist/prune/plan.js';
import { CUT, IF_DEFAULT, IF_EMPTY, IF_LINK, IF_NULL, SEARCH, SETTLED, STATE_SHIFT } from '../../dist/prune/verdict.js';
import { loadRules } from '../../dist/rules/load.js';
import { HOST, PATHS } from '../bodies.js';

const rules = await loadRules();

export const choiceOf = (kind, level) =>
  choose(rules, { target: parseTarget(`https://${HOST}${PATHS[kind]}`) }, { kind: 'client', level });

const isNested = (value) => typeof value === 'object' && value !== null;
const isLink = (value) => typeof value === 'string' && (value.startsWith('https:') || value.startsWith('http:'));
const isEmpty = (value) => value === null || value === '' || (isNested(value) && Object.keys(value).length === 0);
const hasMember = (value) => (Array.isArray(value) ? value.some(hasMember) : isNested(value) && !isEmpty(value));

export class Filter {
  #plan;
  #root;

  constructor(kind, level) {
    this.#plan = new Plan(choiceOf(kind, level).attempts[0].spec);
    this.#root = stepOf(this.#plan.root);
  }

  apply = (bytes) => Buffer.from(JSON.stringify(this.#walk(JSON.parse(bytes.toString()), this.#root)));

  /** The steps for every key met so far, for a filter in another language. */
  toJSON() {
    const plain = (step) => ({
      ...step,
      next: Object.fromEntries([...step.next].map(([key, to]) => [key, plain(to)])),
    });
    return plain(this.#root);
  }

  #walk(value, from) {
    if (Array.isArray(value)) return value.map((item) => (isNested(item) ? this.#walk(item, from) : item));
    const kept = {};
    for (const key in value) {
      const step = from.next.get(key) ?? this.#learn(from, key);
      if (step.cut) continue;
      if (step.ifDefault && this.#isDefault(step, value[key])) continue;
      const member = step.settled || !isNested(value[key]) ? value[key] : this.#walk(value[key], step);
      if ((step.ifLink && isLink(member)) || (step.ifEmpty && isEmpty(member))) continue;
      if (step.ifNull && (member === null || member === '')) continue;
      if (!step.search || hasMember(member)) kept[key] = member;
    }
    return kept;
  }

  #isDefault({ state }, value) {
    const text = Buffer.from(JSON.stringify(value));
    return this.#plan.isDefault(state, text, 0, text.length);
  }

  #learn(from, key) {
    const step = stepOf(this.#plan.step(from.state, key));
    from.next.set(key, step);
    return step;
  }
}

const stepOf = (verdict) => ({
  state: verdict >> STATE_SHIFT,
  cut: Boolean(verdict & CUT),
  settled: Boolean(verdict & SETTLED),
  search: Boolean(verdict & SEARCH),
  ifEmpty: Boolean(verdict & IF_EMPTY),
  ifLink: Boolean(verdict & IF_LINK),
  ifNull: Boolean(verdict & IF_NULL),
  ifDefault: Boolean(verdict & IF_DEFAULT),
  next: new Map(),
});
