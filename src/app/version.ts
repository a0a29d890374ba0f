// This installation.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const VERSION: string = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')).version;

export const USER_AGENT = `prunewire/${VERSION}`;

/** The command by its path, as it may not be on the PATH. */
export const SCRIPT = fileURLToPath(new URL('../../bin/prunewire.js', import.meta.url));
