import { dirname } from 'node:path';
import { quote, type Shell } from './shells.ts';

/** A command that saves a text as a file, and makes its folder if need be. */
export function saveLine(shell: Shell, file: string, text: string): string {
  const [path, folder, content] = [file, dirname(file), text].map((each) => quote(shell, each));
  return shell === 'powershell'
    ? `New-Item -Force -Path ${path} -Value ${content}`
    : `mkdir -p ${folder} && printf %s ${content} > ${path}`;
}

/** A command that adds a host to NO_PROXY. Some clients read only its name in small letters. */
export function bypassLine(shell: Shell, host: string): string {
  const added = quote(shell, `,${host}`);
  return {
    sh: `export NO_PROXY="\${no_proxy:-$NO_PROXY}"${added}; export no_proxy="$NO_PROXY"`,
    fish: `set -gx NO_PROXY "$NO_PROXY"${added}; set -gx no_proxy $NO_PROXY`,
    powershell: `$env:NO_PROXY += ${added}; $env:no_proxy = $env:NO_PROXY`,
  }[shell];
}
