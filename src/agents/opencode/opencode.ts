// opencode gets a plugin of a few lines, which names our installation. The rest of it is cli/opencode-plugin.ts.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { applyEdits, modify } from 'jsonc-parser';
import type { Agent, Hooking, Launch, Place } from '../agent.ts';
import { SIGNATURE, wholeFile } from '../entries.ts';
import { listOf, settingsIn } from '../user-files.ts';
import { answer, capOf } from './events.ts';

const PLUGIN_FILE = 'prunewire.js';
const PLUGIN_MODULE = new URL('../../../dist/cli/opencode-plugin.js', import.meta.url);

const configFolderOf = ({ env, home }: Place): string => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');

/** Other plugins are none, since their hooks chain with ours. */
const obstacles: Hooking['obstacles'] = ({ args }) =>
  args.includes('--pure') ? [{ why: 'the hook is off, because of --pure.', affects: () => true }] : [];

const pluginOf = (launch: Launch): string =>
  [
    `// ${SIGNATURE}`,
    `import { startPlugin } from ${JSON.stringify(PLUGIN_MODULE.href)};`,
    `export const Prunewire = (input) => startPlugin(input, ${JSON.stringify(launch)});`,
    '',
  ].join('\n');

const attach: Hooking['attach'] = (launch, folder, { env, args }) => {
  const file = join(folder, PLUGIN_FILE);
  const own = env.OPENCODE_CONFIG_CONTENT?.trim() || '{}';
  const plugins = [...listOf(settingsIn(own).plugin), pathToFileURL(file).href];
  const content = applyEdits(own, modify(own, ['plugin'], plugins, {}));
  return { files: { [file]: pluginOf(launch) }, env: { OPENCODE_CONFIG_CONTENT: content }, args };
};

export const opencode: Agent = {
  title: 'opencode',
  hooking: { resultCap: capOf({}), attach, obstacles, answer },
  entries: (launch, place) => [wholeFile(join(configFolderOf(place), 'plugins', PLUGIN_FILE), pluginOf(launch))],
};
