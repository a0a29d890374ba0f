// pi does not say which extensions it has loaded, or what they handle. So their sources are read.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Place } from '../agent.ts';
import type { Obstacle } from '../hook.ts';
import { rivalFiles, unseenRivals } from '../rivals.ts';
import { listOf, pathsBelow, recordOf, settingsIn, textAt } from '../user-files.ts';
import { extensionsIn } from './flags.ts';

/** It runs before ours, but sees only a part of an output that pi has saved. */
const EARLIER_HANDLER = /["'`]tool_result["'`]/;
/** It may run after ours, and would not know a secret in folded text. */
const LATER_HANDLER = /\bon\(\s*["'`](?:message_end|context(?:_with_system)?|before_provider_request)["'`]/;

const REMOTE = /^(?:npm:|git[:@]|\w+:\/\/)/;

export const inHome = (path: string, { home }: Place): string => path.replace(/^~(?=$|[/\\])/, () => home);

export const agentFolderOf = (place: Place): string =>
  inHome(place.env.PI_CODING_AGENT_DIR || join(place.home, '.pi', 'agent'), place);

/** Where the code of one entry of the settings in `folder` lies. */
function pathOf(source: string, folder: string, place: Place): string {
  const name = /^npm:\s*(@?[^@]+)/.exec(source)?.[1];
  if (name) return join(folder, 'npm', 'node_modules', name);
  if (REMOTE.test(source)) return join(folder, 'git');
  const [path = '', glob] = inHome(source.replace(/^\+/, ''), place).split('*');
  return resolve(folder, glob === undefined ? path : dirname(`${path}*`));
}

export function obstacles(place: Place): Obstacle[] {
  const { cwd, args, harmlessHooks = [] } = place;
  const folders = [agentFolderOf(place), join(cwd, '.pi')];
  const named = folders.flatMap((folder) => {
    const { extensions, packages } = settingsIn(textAt(join(folder, 'settings.json')));
    return [...listOf(extensions), ...listOf(packages)]
      .map((entry) => String(recordOf(entry).source ?? entry))
      .filter((source) => !/^[!-]/.test(source))
      .map((source) => ({ source, path: pathOf(source, folder, place) }));
  });
  const given = extensionsIn(args);
  const files = [
    ...folders.map((folder) => join(folder, 'extensions')),
    ...named.map(({ path }) => path),
    ...given.map((path) => resolve(cwd, inHome(path, place))),
  ]
    .flatMap((path) => [path, ...pathsBelow(path)])
    .filter((path) => /\.[cm]?[jt]s$/.test(path));
  const elsewhere = [...given, ...named.flatMap(({ source, path }) => (existsSync(path) ? [] : source))];
  return [
    ...unseenRivals(
      elsewhere.filter((source) => REMOTE.test(source)),
      harmlessHooks,
    ),
    ...rivalFiles(files, LATER_HANDLER, harmlessHooks),
    ...rivalFiles(files, EARLIER_HANDLER, harmlessHooks, true),
  ];
}
