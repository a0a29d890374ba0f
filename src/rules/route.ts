import { matchesGlob } from '../prune/paths.ts';

/** A pattern for URL paths. Each step is the pieces of a glob for one segment, or `**` for any number of them. */
export interface Route {
  text: string;
  steps: (string[] | '**')[];
  /** More literal segments first, then more segments of any kind, then no `**`. */
  specificity: number;
  /** Its count of segments, unless it has a `**`. */
  length: number | undefined;
}

export const segmentsOf = (pathname: string): string[] => pathname.split('/').filter((segment) => segment !== '');

export function parseRoute(text: string): Route {
  const steps = segmentsOf(text).map((segment) =>
    segment === '**' ? segment : segment.replace(/^:\w+|\{\w+\}/g, '*').split('*'),
  );
  const fixed = steps.filter((step) => step !== '**');
  const literal = fixed.reduce((sum, pieces) => sum + (pieces.length === 1 ? 2 : Number(pieces.join('') !== '')), 0);
  const length = fixed.length === steps.length ? steps.length : undefined;
  return { text, steps, length, specificity: literal * 1000 + fixed.length * 2 + Number(length !== undefined) };
}

/** A pattern's route, and a copy for each alias of its beginning. */
export function routesOf(text: string, aliases: [alias: Route, usual: Route][]): Route[] {
  const route = parseRoute(text);
  const copies = aliases
    .filter(([, { steps }]) => steps.every((step, at) => String(step) === String(route.steps[at])))
    .map(([alias, { steps }]) => parseRoute([alias.text, ...segmentsOf(text).slice(steps.length)].join('/')));
  return [route, ...copies];
}

export function matchesRoute({ steps, length }: Route, segments: string[]): boolean {
  if (length !== undefined && length !== segments.length) return false;
  // Only the latest `**` is ever retried, so the time is at most steps times segments.
  let retryStep = -1;
  let retrySegment = 0;
  let at = 0;
  for (let index = 0; index < segments.length; ) {
    const step = steps[at];
    if (step === '**') {
      retryStep = ++at;
      retrySegment = index;
    } else if (step && matchesGlob(step, segments[index] as string)) {
      at++;
      index++;
    } else if (retryStep >= 0) {
      at = retryStep;
      index = ++retrySegment;
    } else {
      return false;
    }
  }
  while (steps[at] === '**') at++;
  return at === steps.length;
}
