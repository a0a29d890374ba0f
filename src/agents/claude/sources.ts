// Finds every place from which Claude Code takes settings and hooks.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import type * as Yaml from 'yaml';
import type { Place } from '../agent.ts';
import { listOf, pathsBelow, pathsIn, recordOf, settingsIn, textAt } from '../user-files.ts';
import { type Flag, valuesOf } from './flags.ts';
import { addedFoldersOf, configFolderOf, extensionFoldersOf, managedFolderOf, settingsFoldersOf } from './folders.ts';
import { skillFoldersMetIn } from './transcript.ts';

/** Settings, a plugin's hooks, or the front matter of a skill: anything that may have `hooks`. */
export interface Source {
  where: string;
  value: Record<string, unknown>;
}

export const PLUGIN_NAME = 'prunewire';

export const manifestIn = (plugin: string): string => join(plugin, '.claude-plugin', 'plugin.json');

const sourceAt = (file: string): Source => ({ where: file, value: settingsIn(textAt(file)) });

const isInline = (value: string): boolean => /^\s*\{/.test(value);

/** Such a flag takes JSON, or the name of a file of it. */
const givenBy = ({ args, cwd }: Place, flag: Flag): Source[] =>
  valuesOf(args, flag).map((value) =>
    isInline(value) ? { where: `--${flag}`, value: settingsIn(value) } : sourceAt(resolve(cwd, value)),
  );

const settingsFilesIn = (folder: string): Source[] =>
  ['settings.json', 'settings.local.json'].map((name) => sourceAt(join(folder, name)));

/** Those that win come last. */
export function settingsOf(place: Place): Source[] {
  const managed = managedFolderOf(place);
  const imposed = [
    join(managed, 'managed-settings.json'),
    ...pathsIn(join(managed, 'managed-settings.d')),
    join(configFolderOf(place), 'remote-settings.json'),
  ];
  return [
    ...settingsFoldersOf(place).flatMap(settingsFilesIn),
    ...givenBy(place, 'settings'),
    ...givenBy(place, 'managed-settings'),
    ...imposed.map(sourceAt),
  ];
}

/** The flags whose hooks cannot be read from here: a plugin in an archive or at a URL, and a path that is not found. */
export function unreadableFlagsOf({ args, cwd }: Place): Flag[] {
  const isUnreadable = (value: string): boolean =>
    !isInline(value) && (/\.zip$/i.test(value) || !existsSync(resolve(cwd, value)));
  const flags: Flag[] = ['settings', 'agents', 'add-dir', 'plugin-dir', 'plugin-url'];
  return flags.filter((flag) => valuesOf(args, flag).some(isUnreadable));
}

/** Few users have hooks in front matter, and the parser is slow to load. */
const loadYaml = (): typeof Yaml => createRequire(import.meta.url)('yaml');

function frontMatterOf(file: string): Source[] {
  const yaml = /^\s*---[ \t]*\r?\n(.*?)\r?\n---/s.exec(textAt(file))?.[1];
  if (!yaml?.includes('PostToolUse')) return [];
  const document = loadYaml().parseDocument(yaml);
  // Claude Code mends some YAML that is not valid, so that is taken to have a hook for every tool.
  const value = document.errors.length > 0 ? { hooks: { PostToolUse: { hooks: {} } } } : recordOf(document.toJS());
  return [{ where: file, value }];
}

const skillsIn = (folder: string): string[] => pathsIn(folder).map((skill) => join(skill, 'SKILL.md'));
const markdownAt = (path: string): string[] => [path, ...pathsBelow(path)].filter((file) => /\.md$/i.test(file));

/** Skills, commands and subagents may bring hooks, which hold while they are in use. */
const frontMattersIn = (folder: string): Source[] =>
  [
    ...skillsIn(join(folder, 'skills')),
    ...['agents', 'commands'].flatMap((name) => markdownAt(join(folder, name))),
  ].flatMap(frontMatterOf);

/** A plugin's folder. Its entry in a marketplace may declare further hooks. */
interface Plugin {
  folder: string;
  hooks?: unknown;
}

/** The plugins that come from marketplaces: the copies that were installed, and those that are read in place. */
function marketPluginsOf(place: Place, settings: Source[]): Plugin[] {
  const merged = (key: string): Record<string, unknown> =>
    Object.assign({}, ...settings.map(({ value }) => value[key]));
  const registry = (name: string): Record<string, unknown> =>
    sourceAt(join(place.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(configFolderOf(place), 'plugins'), name)).value;
  const enabled = merged('enabledPlugins');
  const installed = Object.entries(recordOf(registry('installed_plugins.json').plugins)).flatMap(([id, copies]) =>
    listOf(copies)
      .map(recordOf)
      // One that was installed for some project is off wherever no settings enable it.
      .filter(({ projectPath }) => enabled[id] ?? !projectPath)
      .map(({ installPath }) => ({ folder: String(installPath) })),
  );
  const markets = Object.entries({ ...merged('extraKnownMarketplaces'), ...registry('known_marketplaces.json') });
  const listed = markets.flatMap(([market, known]) => {
    const { installLocation, source } = recordOf(known);
    const root = resolve(place.cwd, String(installLocation ?? recordOf(source).path));
    return listOf(sourceAt(join(root, '.claude-plugin', 'marketplace.json')).value.plugins)
      .map(recordOf)
      .filter(({ name }) => enabled[`${name}@${market}`])
      .map((entry) => ({ folder: resolve(root, String(entry.source)), hooks: entry.hooks }));
  });
  return [...installed, ...listed];
}

function localPluginsOf(place: Place): Plugin[] {
  const named = [...valuesOf(place.args, 'plugin-dir'), ...(place.env.CLAUDE_CODE_PLUGIN_DIRS?.split(delimiter) ?? [])]
    .filter(Boolean)
    .map((folder) => resolve(place.cwd, folder));
  // A folder that is named may be a folder of plugins, as `skills` may.
  const holders = [...named, ...extensionFoldersOf(place).map((folder) => join(folder, 'skills'))];
  return [...named, ...holders.flatMap(pathsIn)].map((folder) => ({ folder }));
}

function sourcesIn({ folder, hooks: declared }: Plugin): Source[] {
  const { where, value: manifest } = sourceAt(manifestIn(folder));
  if (manifest.name === PLUGIN_NAME) return [];
  const sources = ['hooks/hooks.json', ...listOf(manifest.hooks), ...listOf(declared)].map((hooks) =>
    typeof hooks === 'string' ? sourceAt(join(folder, hooks)) : { where, value: { hooks, ...recordOf(hooks) } },
  );
  // The manifest may name further places for these.
  const further = ['skills', 'commands', 'agents']
    .flatMap((key) => listOf(manifest[key]))
    .flatMap((path) => (typeof path === 'string' ? markdownAt(join(folder, path)) : []));
  return [...sources, ...frontMattersIn(folder), ...further.flatMap(frontMatterOf)];
}

/** Every source but the settings themselves, which say what plugins are enabled. */
export function extensionsOf(place: Place, settings: Source[]): Source[] {
  const agents = givenBy(place, 'agents').flatMap(({ where, value }) =>
    Object.values(value).map((agent) => ({ where, value: recordOf(agent) })),
  );
  const met = place.now ? skillFoldersMetIn(place.now.transcript).flatMap(skillsIn) : [];
  // Of an added folder's settings, only the plugins count.
  const added = addedFoldersOf(place).flatMap((folder) => settingsFilesIn(join(folder, '.claude')));
  return [
    ...extensionFoldersOf(place).flatMap(frontMattersIn),
    ...met.flatMap(frontMatterOf),
    ...agents,
    ...[...marketPluginsOf(place, [...added, ...settings]), ...localPluginsOf(place)].flatMap(sourcesIn),
  ];
}
