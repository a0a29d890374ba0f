// Copilot's hooks chain in no stated order, and the file of a large output is raw. So ours stays away from every tool
// that another postToolUse hook matches.
import { existsSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import type { Place } from '../agent.ts';
import { valuesAfter } from '../args.ts';
import { SIGNATURE } from '../entries.ts';
import type { Obstacle } from '../hook.ts';
import { rivalFiles, rivalsIn } from '../rivals.ts';
import { foldersUpFrom, listOf, pathsBelow, recordOf, settingsIn, textAt } from '../user-files.ts';
import { SHELL_TOOL } from './events.ts';
import { SYSTEM_PATH } from './socket.ts';

/** The sidecar may be there too, as `prunewire`. */
export const SERVER = 'prunewire-hook';

const POLICY_FOLDER = '/etc/github-copilot/policy.d';
const AFTER_A_CALL = /postToolUse(?!Failure)/i;

export const homeOf = ({ env, home }: Place): string => env.COPILOT_HOME || join(home, '.copilot');

const projectsOf = ({ cwd, now }: Place): string[] => [
  ...new Set([cwd, now?.cwd ?? cwd].flatMap((folder) => foldersUpFrom(folder))),
];

function settingsFilesOf(place: Place): string[] {
  const folders = projectsOf(place).flatMap((folder) => [join(folder, '.claude'), join(folder, '.github', 'copilot')]);
  return [
    ...['config.json', 'settings.json'].map((name) => join(homeOf(place), name)),
    // In the home, `.claude` is Claude Code's alone.
    ...folders
      .filter((folder) => folder !== join(place.home, '.claude'))
      .flatMap((folder) => ['settings.json', 'settings.local.json'].map((name) => join(folder, name))),
  ];
}

/** The files of the hooks, custom agents, extensions and plugins. */
function furtherFilesOf(place: Place): string[] {
  const given = (flag: string): string[] => valuesAfter(place.args, [flag]).map((path) => resolve(place.cwd, path));
  const projects = [...projectsOf(place), ...given('--add-dir')].map((folder) => join(folder, '.github'));
  const { installedPlugins } = settingsIn(textAt(join(homeOf(place), 'config.json')));
  return [
    POLICY_FOLDER,
    ...[homeOf(place), ...projects].flatMap((at) => ['hooks', 'agents', 'extensions'].map((name) => join(at, name))),
    join(homeOf(place), 'installed-plugins'),
    ...listOf(installedPlugins).flatMap((plugin) => listOf(recordOf(plugin).cache_path).map(String)),
    ...given('--plugin-dir'),
  ].flatMap((folder) => pathsBelow(folder));
}

/** A hook may be written in Copilot's form or in Claude Code's, whose matchers use its own names for the tools. */
function hooksIn(file: string, harmless: string[]): Obstacle[] {
  const text = textAt(file);
  if (!AFTER_A_CALL.test(text) || text.includes(SIGNATURE)) return [];
  const { postToolUse, PostToolUse } = recordOf(settingsIn(text).hooks);
  const groups = [...listOf(postToolUse), ...listOf(PostToolUse)].map((hook) => ({ hooks: hook, ...recordOf(hook) }));
  const namesOf = (tool: string): string[] => [tool, tool === SHELL_TOOL ? 'Bash' : `mcp__${tool.replace('-', '__')}`];
  return rivalsIn(file, groups, harmless).map(({ why, affects }) => ({
    why,
    affects: (tool) => namesOf(tool).some((name) => affects(name)),
  }));
}

/** What keeps `expand` from the model. */
function hidingExpand({ args }: Place, files: string[]): string[] {
  const toolsIn = (flag: string): string[] => valuesAfter(args, [flag], true).flatMap((list) => list.split(/[ ,]+/));
  const namesOurs = (tools: string[]): boolean => tools.some((tool) => tool === '*' || tool.includes(SERVER));
  const offered = toolsIn('--available-tools');
  const agents = valuesAfter(args, ['--agent']).map((name) => `${name.replace(/.*:/, '')}.`);
  return [
    ...(offered.length > 0 && !namesOurs(offered) ? ['--available-tools'] : []),
    ...['--excluded-tools', '--deny-tool', '--disable-mcp-server'].filter((flag) => namesOurs(toolsIn(flag))),
    ...files.filter((file) => {
      const text = agents.some((name) => basename(file).startsWith(name)) ? textAt(file) : '';
      return /^tools:/m.test(text) && !text.includes(SERVER) && !/["']\*["']/.test(text);
    }),
  ];
}

function missingFrom({ env: { PATH = '' } }: Place): string[] {
  if (process.platform === 'win32') return ['it does not work on Windows'];
  const hasCurl = [SYSTEM_PATH, ...PATH.split(delimiter)].some((folder) => existsSync(join(folder, 'curl')));
  return hasCurl ? [] : ['it needs curl'];
}

export function obstacles(place: Place): Obstacle[] {
  const { harmlessHooks = [] } = place;
  const [settings, further] = [settingsFilesOf(place), furtherFilesOf(place)];
  const causes = [
    ...missingFrom(place),
    ...settings.flatMap((file) => (settingsIn(textAt(file)).disableAllHooks ? `of disableAllHooks in ${file}` : [])),
    ...hidingExpand(place, further).map((cause) => `${cause} keeps the tool ${SERVER}-expand from the model`),
  ];
  const ownHooks = further.filter((file) => /[\\/](agents[\\/].*\.md|extensions[\\/].*\.[cm]?js)$/.test(file));
  return [
    ...causes.map((cause) => ({ why: `the hook is off, because ${cause}.`, affects: () => true })),
    ...[...settings, ...further].flatMap((file) => (file.endsWith('.json') ? hooksIn(file, harmlessHooks) : [])),
    ...rivalFiles(ownHooks, /^\s+postToolUse:|\bonPostToolUse\b/im, harmlessHooks),
  ];
}

/** The sandbox limits where a command may connect, and a proxy outside it would connect on the command's behalf. */
export const sandboxed = (place: Place): boolean =>
  place.args.includes('--sandbox') ||
  settingsFilesOf(place).some((file) => Boolean(recordOf(settingsIn(textAt(file)).sandbox).enabled));
