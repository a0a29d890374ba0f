import { parsePath } from '../../prune/paths.ts';
import { Plan, type PlanSpec } from '../../prune/plan.ts';
import {
  CUT,
  EXPECTED,
  IF_DEFAULT,
  IF_EMPTY,
  IF_LINK,
  IF_NULL,
  SEARCH,
  SETTLED,
  STATE_SHIFT,
} from '../../prune/verdict.ts';
import { DROPS, pathsUnder } from '../rule.ts';
import { spellOut } from '../spelled-out.ts';
import type { Endpoint } from './description.ts';
import { ANYTHING, type Schemas } from './schemas.ts';
import { type Place, pathOf, rootOf, walk } from './walk.ts';

/** One property of one schema, wherever responses have it. */
export interface Finding {
  /** The name of the schema that declares it, or the endpoint where that has none. */
  of: string;
  paths: string[];
  /** When it is cut, if not always. */
  condition?: string | undefined;
}

/** What a rule does to the responses of its endpoints. */
export interface Effects {
  /** For each path with a `**` in it, the fields where it acts. */
  anyDepth: { path: string; places: Finding[] }[];
  /** Maps and free-form objects that such a path reaches into. Their keys may be anyone's data. */
  maps: Finding[];
  cuts: Finding[];
  /** The paths that name every field of something, and cut those that have such a value. */
  everywhere: { path: string; condition: string }[];
}

/** In a large description a schema recurs without end. Each is followed again until this many fields have been seen. */
const REPEATS = 5000;

const CONDITIONS = [
  ['dropEmpty', IF_EMPTY, 'if empty'],
  ['dropNull', IF_NULL, 'if null'],
  ['dropLinks', IF_LINK, 'if a link'],
] as const;

/** A path that ends in `*` or `**`. */
const EVERY_FIELD = /(?:^|(?<!\\)\.)\*\*?$/;

class Findings {
  readonly #byField = new Map<string, Omit<Finding, 'paths'> & { paths: Set<string> }>();

  add(place: Place, condition?: string): void {
    const path = pathOf(place);
    const of = place.owner || `${place.endpoint.method} ${place.endpoint.path}`;
    const id = `${place.owner} ${place.owner ? place.key : path} ${condition}`;
    const finding = this.#byField.get(id) ?? { of, paths: new Set(), condition };
    this.#byField.set(id, finding);
    finding.paths.add(path);
  }

  list(): Finding[] {
    return [...this.#byField.values()].map((finding) => ({ ...finding, paths: [...finding.paths] }));
  }
}

const stateOf = (verdict: number): number => verdict >> STATE_SHIFT;

/** Tells whether anything survives inside a field that is cut unless something does. */
function survivorFinder(schemas: Schemas, plan: Plan): (place: Place, verdict: number) => boolean {
  const known = new Map<object, Map<number, boolean>>();
  const remember = ({ schema }: Place, state: number, survives: boolean): void => {
    known.set(schema, (known.get(schema) ?? new Map()).set(state, survives));
  };
  return (start, verdict) => {
    const answer = known.get(start.schema)?.get(stateOf(verdict));
    if (answer !== undefined) return answer;
    const searched: [Place, number][] = [[start, stateOf(verdict)]];
    let survives = false;
    walk(schemas, [start], stateOf(verdict), {
      idOf: (state) => state,
      enter(place, state) {
        const inner = survives ? CUT : plan.step(state, place.key);
        if (inner & CUT) return undefined;
        const earlier = inner & SEARCH ? known.get(place.schema)?.get(stateOf(inner)) : true;
        if (earlier) survives = true;
        if (earlier !== undefined) return undefined;
        searched.push([place, stateOf(inner)]);
        return stateOf(inner);
      },
    });
    for (const [place, state] of survives ? searched.slice(0, 1) : searched) remember(place, state, survives);
    return survives;
  };
}

export function findEffects(schemas: Schemas, endpoints: Endpoint[], whole: PlanSpec): Effects {
  const spelled = (paths: string[] = []): string[] =>
    paths.flatMap((path) => spellOut(path, whole.shapes)).map(({ path }) => path);
  const spec = { ...whole };
  const everywhere: Effects['everywhere'] = [];
  // Listing every field that a path such as `data.**` names would bury the rest.
  for (const [key, , condition] of CONDITIONS) {
    const paths = [...new Set(spelled(whole[key]))];
    spec[key] = paths.filter((path) => !EVERY_FIELD.test(path));
    everywhere.push(...paths.filter((path) => EVERY_FIELD.test(path)).map((path) => ({ path, condition })));
  }
  const anyDepthIn = (paths?: string[]): string[] =>
    spelled(paths).filter((path) => parsePath(path).some(({ kind }) => kind === 'any-depth'));
  const cutting = anyDepthIn(([...DROPS, 'dropDefault', 'narrow'] as const).flatMap((key) => pathsUnder(spec, key)));
  const watch = [...new Set([...cutting, ...anyDepthIn(spec.keep)])];

  const plan = new Plan(spec);
  const { shapes = {}, ignoreCase = false, except: excepted = [] } = spec;
  const finder = new Plan({ watch, shapes, ignoreCase });
  const exceptions = new Plan({ expect: excepted, shapes, ignoreCase });
  const hasSurvivor = survivorFinder(schemas, plan);
  const places = watch.map(() => new Findings());
  const [cuts, maps] = [new Findings(), new Findings()];
  const start = { cut: plan.root, found: finder.root, except: exceptions.root };
  walk(schemas, endpoints.map(rootOf), start, {
    repeats: REPEATS,
    idOf: ({ cut, found, except }) => `${stateOf(cut)} ${stateOf(found)} ${except & EXPECTED ? '' : stateOf(except)}`,
    enter(place, from) {
      const cut = plan.step(stateOf(from.cut), place.key);
      const found = finder.step(stateOf(from.found), place.key);
      // Once an exception has matched, it holds for all below.
      const except = from.except & EXPECTED ? from.except : exceptions.step(stateOf(from.except), place.key);
      if (!(except & EXPECTED)) {
        for (const index of finder.watched(found)) places[index]?.add(place);
        if (place.key === '*' && cutting.length > 0 && !(found & SETTLED)) maps.add(place);
      }
      if (cut & (CUT | SEARCH)) {
        if (cut & CUT || !hasSurvivor(place, cut)) return void cuts.add(place);
      } else {
        const conditions: string[] = CONDITIONS.filter(([, flag]) => cut & flag).map(([, , words]) => words);
        if (cut & IF_DEFAULT) conditions.push('if at its default');
        if (conditions.length > 0) cuts.add(place, conditions.join(' or '));
      }
      // Below a free-form object there is only more of the same.
      const done = (cut & SETTLED && found & SETTLED) || (place.key === '*' && place.schema === ANYTHING);
      return done ? undefined : { cut, found, except };
    },
  });
  return {
    anyDepth: watch
      .map((path, at) => ({ path, places: places[at]?.list() ?? [] }))
      .filter((each) => each.places.length > 0),
    maps: maps.list(),
    cuts: cuts.list(),
    everywhere,
  };
}
