// Tells from a command line what kind of output it prints. Each entry of a table is a series of words, where `a|b` is
// either word and `*` is any word. Options may stand between the words.

import { anyOf } from '../patterns.ts';
import { isWellFormed, pipelinesOf } from '../shell-line.ts';

/** Commands that run the command which follows them. */
const WRAPPERS = table(`
  sudo|doas|env|time|nice|ionice|nohup|stdbuf|command|exec|xargs|watch|busybox|nsenter|sshpass|wsl|npx
  sh|bash|zsh|dash|ash|fish|pwsh|powershell|su|runuser
  ssh|timeout|chroot|flock|su|runuser|gosu|su-exec|cmd *
  docker|podman|nerdctl|crictl|docker-compose|podman-compose|kubectl|k|oc|lxc|incus|multipass exec|run|rsh *
  docker|podman|nerdctl compose|container exec|run *
  vagrant|minikube ssh; vagrant|tsh ssh *; gcloud compute ssh *; fly|flyctl ssh console; adb shell; ip netns exec *
  uv|poetry|pipenv|conda|bundle|pnpm|heroku|railway|mise run|exec; direnv|aws-vault exec *
`);

/** Commands that print data: a file, a patch, an environment, a manifest, or a part that the caller has picked out. */
const VIEWERS = table(`
  cat|bat|batcat|tac|zcat|bzcat|xzcat|zstdcat|less|more|head|tail|nl|sed|awk|cut|jq|yq|man|xxd|od|hexdump|strings
  grep|egrep|fgrep|zgrep|rg|ag|diff|colordiff|sdiff|sort|column|base64|sops|envsubst|Get-Content|gc|type|Select-String
  uniq|tr|paste|comm|iconv|dd|xmllint
  git diff|show|blame|grep|cat-file|format-patch|range-diff|diff-tree|config; git stash show; svn|hg|jj diff|cat|show|export
  gh|glab * diff|view
  printenv|getent|sysctl|iptables-save|pg_dump|mysqldump; go env; pip|pip3 freeze
  kubectl|k|oc describe|kustomize|diff|explain; kubectl|k|oc config view; kustomize build; helm template|get|show|diff
  docker|podman compose config; docker-compose|npm config; systemctl cat|show; terraform|tofu output|state; git|hg|svn annotate
`);

/** These print the environment only if nothing follows them. */
const BARE_VIEWER = /^(?:env(?: -0)?|set|(?:export|declare|typeset)(?: -[px])?|crontab -l)$/;

/** Options with which any command prints data. */
const DATA_OPTION = anyOf([
  /(?:^| )(?:-o|--output|--format)[ =]?(?:ya?ml|jsonpath|go-template)\b|^(?:nginx|sshd) -T/,
  /^(?:git|hg|svn) .*\b(?:log|whatchanged|list)\b.* (?:-[pu]|--patch|--diff|-[LU]\S*)(?: |$)/,
  // A file that is unpacked or copied to standard output.
  /^(?:unzip -[pc]|tar (?:.* )?-?[a-zA-Z]*O[a-zA-Z]* |(?:g(?:un)?zip|bzip2|xz|zstd) (?:\S+ )?-\w*c)|\bcp .* -$/,
]);

/** Whichever program comes before them, these words print a file, the environment or a configuration. */
const VIEWER_ANYWHERE = anyOf(
  [
    /\s-?(?:z?cat|head|tail)(?: +-\S+| +\d+)* +(?:[^\s-]\S*[/.]\w|[/~{])|\scat +\w+ *$/,
    /\sprintenv\b|\s(?:env(?: export|:)?|(?:running-)?config)(?: +-\S+)* *$/,
  ],
  'i',
);

/** Commands that print whatever is at a URL. */
const DOWNLOAD = /^(?:curl|xh|https?) |^wget .*-(?:q?O ?|-output-document=)-(?: |$)/;

/** Words with which a command only says what it would do. */
const PLANNING = /\s(?:plan|preview|what-if|--(?:dry-?run|noop|check|simulate|what-?if|diff-run|preview))(?:[\s=]|$)/i;

/** Commands that print a list in which every line is a result. */
const LISTERS = table('grep|egrep|rg|ls|find|fd|tree; git status|ls-files|ls-tree|branch|tag');

/** Commands that print commits. In whatever format, the lines of one belong together. */
const HISTORIES = table('git log|shortlog|reflog|whatchanged|rev-list; git stash list; hg|svn|jj log');

/** Behind a pipe, these pass on the output of the command before them. */
const FILTER = /\|\s*(?:cat\s*$|(?:[ef]?grep|rg|sort|column)\b)/g;
/** `gh run view --log` prints a log, though `view` otherwise prints a document. */
const ASKS_FOR_LOG = /\bview(?=.* --log(?:-failed)?(?: |$))/;
const MAX_CHARS = 2000;
const MAX_WORDS = 60;
/** Each costs another pass over its text. */
const MAX_QUOTED_LINES = 100;

type Entry = string[][];

function table(text: string): Entry[] {
  const entries = text.trim().split(/\s*[;\n]\s*/);
  return entries.map((entry) => entry.split(' ').map((word) => word.split('|')));
}

export function isViewer(command: string): boolean {
  const read = command.slice(0, MAX_CHARS).replace(FILTER, '; true ').replace(ASKS_FOR_LOG, 'log');
  if (VIEWER_ANYWHERE.test(read.replace(/["'=]/g, ' '))) return true;
  return commandsIn(read).some(
    (words) => isIn(VIEWERS, words) || BARE_VIEWER.test(words.join(' ')) || DATA_OPTION.test(words.join(' ')),
  );
}

export const isLister = (command: string): boolean =>
  commandsIn(command.slice(0, MAX_CHARS)).some((words) => isIn(LISTERS, words) || isIn(HISTORIES, words));

/** Only the last of several commands counts, since a build that follows would have its failures at the end. */
export const isHistory = (command: string): boolean =>
  commandsIn(
    command
      .slice(0, MAX_CHARS)
      .split(/ && |; /)
      .at(-1) ?? '',
  ).some((words) => isIn(HISTORIES, words));

export const isDownload = (command: string): boolean =>
  commandsIn(command.slice(0, MAX_CHARS)).some((words) => DOWNLOAD.test(words.join(' ')));

export const isPlanning = (command: string): boolean => PLANNING.test(command.slice(0, MAX_CHARS));

/** The words of each command in a command line, and of each that it may run. */
function commandsIn(line: string): string[][] {
  // The backslashes of a path on Windows are no escapes.
  const plain = line.replace(/(?<=\s--(?:command|entrypoint))=/g, ' ').replace(/(?<=\S)\\(?=\w)/g, '/');
  const commands = commandsWithin(plain, { lines: MAX_QUOTED_LINES });
  return commands.flatMap((words) => unwrapped(words.slice(0, MAX_WORDS).map(programIn)));
}

/** Quoted words and here-documents are read as command lines too, since `ssh` or `sh -c` may be given them to run. */
function commandsWithin(line: string, left: { lines: number }): string[][] {
  const linesIn = (text: string): string[][] => {
    if (!/[\s;|&(]/.test(text) || left.lines-- <= 0) return [[text]];
    const [first = [], ...others] = commandsWithin(text, left);
    // What a shell takes for an assignment may be an option's value, as in `-o jsonpath='{range .items}'`.
    return [[...(/^\w+=\S*/.exec(text) ?? []), ...first], ...others];
  };
  // No variable is filled in, which could make a short line very long.
  const literal = line.replace(/\$(?=[\w{])/g, '_');
  // The line may be for another shell, such as PowerShell, whose brackets hold commands too.
  const stages = pipelinesOf(isWellFormed(literal) ? literal : literal.replace(/[(){}]/g, '\n')).flat();
  return stages.flatMap(({ words, inputs }) => {
    const quoted = words.map(linesIn);
    // The first command in a quoted word goes on from the words before it, as in `ssh host "cat a"`.
    const own = quoted.flatMap(([first = []]) => first);
    // It may as well be one value, as in `git -C "my shop" diff`.
    const asValues = own.length > words.length ? words.map((word) => (/\s/.test(word) ? 'value' : word)) : [];
    const documents = inputs.filter((input) => input.includes('\n')).flatMap(linesIn);
    const others = quoted.flatMap((commands) => commands.slice(1));
    return [own, asValues, ...others, ...documents].filter(({ length }) => length > 0);
  });
}

/** `/usr/bin/cat` is `cat`. An option or a variable stays as it is. */
const programIn = (word: string): string => word.replace(/^[^-=][^=]*[/\\](?=[^=]+$)|\.exe$/g, '');

const isIn = (entries: Entry[], words: string[]): boolean =>
  entries.some((entry) => endsOf(entry, words, 0).length > 0);

/** The command, and each one that it may run as a wrapper. */
function unwrapped(words: string[]): string[][] {
  const named = words.flatMap((word, at) => (word === '--' || word === '--entrypoint' ? at + 1 : []));
  const starts = new Set(pastOptions(words, [0, ...named]));
  for (const start of starts) {
    for (const end of WRAPPERS.flatMap((entry) => endsOf(entry, words, start))) starts.add(end);
  }
  return [...starts].map((start) => words.slice(start));
}

/** The places where the next word may be, if the entry matches at `start`. */
function endsOf(entry: Entry, words: string[], start: number): number[] {
  let places = [start];
  for (const choices of entry) {
    const matches = (at: number): boolean =>
      at < words.length && (choices[0] === '*' || choices.includes(words[at] ?? ''));
    if (places.length === 0) break;
    places = pastOptions(
      words,
      places.filter(matches).map((at) => at + 1),
    );
  }
  return places;
}

/** Skips options and variables. We do not know which options take a value, so both readings are followed. */
function pastOptions(words: string[], from: number[]): number[] {
  const isOption = (at: number): boolean => /^(?:-|\w+=)/.test(words[at] ?? '');
  const places = new Set(from);
  for (const at of places) {
    if (isOption(at)) places.add(at + 1);
    if (/^--?\w[^=]*$/.test(words[at] ?? '') && at + 1 < words.length) places.add(at + 2);
  }
  return [...places].filter((at) => !isOption(at));
}
