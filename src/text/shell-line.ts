// Reads a shell command line into lists of words. Nothing is run.
import { createRequire } from 'node:module';
import type { Command, Redirection, SyntaxNode, Word, WordPart } from 'unbash';

let library: typeof import('unbash') | undefined;

/** Loaded on first use, since most processes never meet a command line. `require` takes half the time of `import`. */
function unbash(): typeof import('unbash') {
  library ??= createRequire(import.meta.url)('unbash') as typeof import('unbash');
  return library;
}

/** Stands for what only the shell could know, such as the value of a variable. It can be a host's name, too. */
export const UNKNOWN = 'unknown.invalid';

const MAX_LINE = 1 << 20;
/** About six substitutions inside one another. Each level costs another pass over its text. */
const MAX_DEPTH = 32;
/** No more of a pipeline's stages are traced, nor words of a loop kept. */
const MAX_STAGES = 16;
const MAX_LOOP_WORDS = 100;

type Variables = Map<string, string>;

/** A command whose output is part of its line's. */
export interface Printer {
  words: string[];
  /** A pipe, a file or a here-document is its input. */
  hasInput: boolean;
  /** The commands whose output a pipe gives it, if that is certain. */
  from?: Printer[] | undefined;
  /** It is in a loop, which goes over these words as far as they are known. */
  loop?: string[] | undefined;
}

/** Undefined stands for output that cannot be traced to a command. */
type Printers = (Printer | undefined)[];

function valueOfPart(part: WordPart, variables: Variables): string {
  switch (part.type) {
    case 'DoubleQuoted':
      return part.parts.map((inner) => valueOfPart(inner, variables)).join('');
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      // An exit code is some number, and it makes no difference which.
      if (part.text === '$?') return '0';
      return variables.get(part.text.replace(/^\$\{?|\}$/g, '')) ?? UNKNOWN;
    default:
      // A glob, such as the ? of a URL that is not quoted, stays as it is when it matches no file.
      return 'value' in part ? part.value : UNKNOWN;
  }
}

function valueOfWord(word: Word, variables: Variables): string {
  const value = word.parts?.map((part) => valueOfPart(part, variables)).join('') ?? word.value;
  // Variables that double each other would grow without bound.
  return value.length > word.text.length + 10_000 ? UNKNOWN : value;
}

/** The program and its arguments. An assignment that stands alone, or after `export`, is noted in `variables`. */
function wordsOf({ name, prefix, args }: Command, variables: Variables): string[] {
  for (const item of name ? args : prefix) {
    if (item.type !== 'Assignment') continue;
    variables.set(item.name, item.value.type === 'Word' && !item.append ? valueOfWord(item.value, variables) : UNKNOWN);
  }
  return name ? [name, ...args].map((word) => (word.type === 'Word' ? valueOfWord(word, variables) : word.text)) : [];
}

/** Where a command's standard output goes. `elsewhere` may lead back into the line's output, as `>&2` does. */
function destinationOf(redirects: readonly Redirection[], variables: Variables): 'stdout' | 'file' | 'elsewhere' {
  const destinations = redirects.map((redirect) => {
    if (redirect.type !== 'Redirect') return 'stdout';
    const { operator, descriptor, target } = redirect;
    if (descriptor?.type === 'FileDescriptorVariable') return 'elsewhere';
    if (descriptor ? descriptor.value !== 1 : operator.startsWith('<')) return 'stdout';
    const name = target ? valueOfWord(target, variables) : UNKNOWN;
    if (operator === '>&') return name === '1' ? 'stdout' : 'elsewhere';
    return name.includes(UNKNOWN) || /^\/(dev|proc)\/(?!null$)/.test(name) ? 'elsewhere' : 'file';
  });
  return destinations.findLast((each) => each !== 'stdout') ?? 'stdout';
}

/** What is left of these printers once their input and output have been redirected. */
function redirected(printers: Printers, redirects: readonly Redirection[], variables: Variables): Printers {
  const destination = destinationOf(redirects, variables);
  if (destination !== 'stdout') return destination === 'file' ? [] : [undefined];
  return redirects.some(({ operator }) => operator.startsWith('<')) ? withInput(printers) : printers;
}

const withInput = (printers: Printers): Printers => printers.map((each) => each && { ...each, hasInput: true });

const areTraced = (printers: Printers): printers is Printer[] => printers.every((each) => each !== undefined);

function piped(from: Printers, into: Printers): Printers {
  const [only] = into;
  const reads = only && into.length === 1 && !only.hasInput && areTraced(from);
  return reads ? [{ ...only, hasInput: true, from }] : withInput(into);
}

const looped = (printers: Printers, words: string[]): Printers =>
  printers.map((each) => each && { ...each, loop: [...words, ...(each.loop ?? [])].slice(0, MAX_LOOP_WORDS) });

function printersIn(node: SyntaxNode, variables: Variables): Printers {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
    case 'AndOr':
      return node.commands.flatMap((child) => printersIn(child, variables));
    case 'Pipeline':
      if (node.commands.length === 0 || node.commands.length > MAX_STAGES) return [undefined];
      return node.commands.map((stage) => printersIn(stage, variables)).reduce(piped);
    case 'For': {
      const words = node.wordlist?.slice(0, MAX_LOOP_WORDS).map((word) => valueOfWord(word, variables)) ?? [];
      // One round stands for all. Whatever the word is, it is one word, and no document.
      variables.set(node.name.value, words.find((word) => !word.includes(UNKNOWN)) ?? 'word');
      const printers = printersIn(node.body, variables);
      variables.delete(node.name.value);
      return looped(printers, words);
    }
    case 'ArithmeticFor':
      return looped(printersIn(node.body, variables), []);
    case 'While':
      return looped(
        [node.clause, node.body].flatMap((list) => printersIn(list, variables)),
        [],
      );
    case 'Statement': {
      const printers = printersIn(node.command, variables);
      return node.background && printers.length > 0 ? [undefined] : printers;
    }
    case 'Subshell':
    case 'BraceGroup':
      return printersIn(node.body, variables);
    case 'TestCommand':
      return [];
    case 'Redirected':
      return redirected(printersIn(node.command, variables), node.redirects, variables);
    case 'Command': {
      const words = wordsOf(node, variables);
      return redirected(words.length > 0 ? [{ words, hasInput: false }] : [], node.redirects, variables);
    }
    default:
      return [undefined];
  }
}

/** The last command of each pipeline, unless it writes to a file. Undefined if it is not certain which commands print. */
export function printersOf(line: string): Printer[] | undefined {
  const script = line.length <= MAX_LINE ? unbash().parse(line) : undefined;
  if (!script || script.errors?.length) return undefined;
  const printers = printersIn(script, new Map());
  return areTraced(printers) ? printers : undefined;
}

export const isWellFormed = (line: string): boolean => !unbash().parse(line).errors?.length;

/** One command of a line, wherever it stands. An assignment, or the list of a loop, is a stage with no words. */
export interface Stage {
  words: string[];
  /** Its words and assignments without their quotes: as they are written, and with the line's variables filled in. */
  texts: string[];
  /** Its here-documents, and the names of the files that are its input. */
  inputs: string[];
  /** The names of the files that its output is saved in. */
  outputs: string[];
}

const emptyStage = (): Stage => ({ words: [], texts: [], inputs: [], outputs: [] });

/** The script that a shell is given to run, as in `bash -lc SCRIPT`. */
const scriptOf = ({ words: [program = '', option = '', script = ''] }: Stage): string[] =>
  /(?:^|\/)(?:ba|da|z)?sh$/.test(program) && /^-\w*c$/.test(option) ? [script] : [];

/** The commands of a line, grouped where one's output may reach a later one: by a pipe, or by a substitution. */
export function pipelinesOf(line: string): Stage[][] {
  const pipelines: Stage[][] = [];
  // Whoever opens a file that the line names knows where these are.
  const variables: Variables = new Map([
    ['HOME', '~'],
    ['PWD', '.'],
  ]);
  const begin = (): Stage[] => pipelines[pipelines.push([]) - 1] as Stage[];
  const visit = (node: SyntaxNode, depth: number, pipeline?: Stage[], stage?: Stage, into = stage?.texts): void => {
    if (node.type === 'Pipeline' && node.commands.length > 1) pipeline ??= begin();
    if (node.type === 'Command' || node.type === 'Redirected' || (node.type === 'Word' && !stage)) {
      stage = { ...emptyStage(), words: node.type === 'Command' ? wordsOf(node, variables) : [] };
      into = stage.texts;
      pipeline ??= begin();
      if (node.type !== 'Command') pipeline.push(stage);
    }
    if (stage && 'operator' in node && 'descriptor' in node) {
      const isInput = node.operator.startsWith('<');
      const discards = 'target' in node && node.target?.value === '/dev/null';
      const saves = !discards && destinationOf([node], variables) !== 'stdout' && node.operator !== '>&';
      into = isInput ? stage.inputs : saves ? stage.outputs : [];
    }
    if (node.type === 'Word') into?.push(...new Set([node.value, valueOfWord(node, variables)]));
    if (node.type === 'HereDocBody') into?.push(node.text);
    if (depth < MAX_DEPTH) unbash().forEachChild(node, (child) => visit(child, depth + 1, pipeline, stage, into));
    // A command comes after the substitutions in its words, which feed it.
    if (node.type === 'Command') pipeline?.push(stage as Stage);
  };
  visit(unbash().parse(line), 0);
  // Variables could make the scripts far longer than the line.
  visit(unbash().parse(pipelines.flat().flatMap(scriptOf).join('\n').slice(0, MAX_LINE)), 0);
  return pipelines;
}
