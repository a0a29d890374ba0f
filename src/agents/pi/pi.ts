// pi gets an extension of a few lines, which names our installation. The rest of it is cli/pi-extension.ts.
import { join } from 'node:path';
import type { Agent, Hooking, Launch } from '../agent.ts';
import { withOptions } from '../args.ts';
import { SIGNATURE, wholeFile } from '../entries.ts';
import { answer, SHELL_CAP } from './events.ts';
import { argsThatMatter } from './flags.ts';
import { agentFolderOf, obstacles } from './obstacles.ts';

const EXTENSION_FILE = 'prunewire.js';
const EXTENSION_MODULE = new URL('../../../dist/cli/pi-extension.js', import.meta.url);

const PROGRAM = /(?:^|[/\\])pi(?:-coding-agent)?(?:@.*)?$/;
const SUBCOMMANDS = ['install', 'uninstall', 'remove', 'update', 'list', 'config', 'auth', 'mcp'];

/** pi does not start if an extension fails to load, as ours would once its installation has moved. */
const extensionOf = (launch: Launch): string =>
  [
    `// ${SIGNATURE}`,
    'export default (pi) =>',
    `  import(${JSON.stringify(EXTENSION_MODULE.href)}).then(`,
    `    ({ startExtension }) => startExtension(pi, ${JSON.stringify(launch)}),`,
    "    () => console.error('Prunewire: the hook is off, because its files have moved. Run: prunewire setup pi'),",
    '  );',
    '',
  ].join('\n');

const attach: Hooking['attach'] = (launch, folder, { args }) => {
  const file = join(folder, EXTENSION_FILE);
  return { files: { [file]: extensionOf(launch) }, args: withOptions(args, ['-e', file], PROGRAM, SUBCOMMANDS) };
};

export const pi: Agent = {
  title: 'pi',
  hooking: { resultCap: SHELL_CAP, attach, argsThatMatter, obstacles, answer },
  entries: (launch, place) => [
    wholeFile(join(agentFolderOf(place), 'extensions', EXTENSION_FILE), extensionOf(launch)),
  ],
};
