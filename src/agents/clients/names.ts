// It imports nothing, since every command loads it.

export const CLIENT_NAMES = ['codex', 'gemini', 'cursor', 'vscode', 'claude-desktop'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

/** `mcp wrap '$PRUNEWIRE_URL'` reads its URL from this variable. */
export const URL_VARIABLE = 'PRUNEWIRE_URL';

/** The headers that `mcp wrap` sets itself. */
export const SET_BY_WRAP =
  /^(host|connection|keep-alive|upgrade|expect|transfer-encoding|content-length|mcp-session-id)$/i;

/** Whether an argument of `mcp wrap` stands for a remote server. */
export const namesUrl = (arg: string): boolean => /^https?:\/\//i.test(arg) || arg === `$${URL_VARIABLE}`;

/**
 * Marks an entry that `setup` wrapped. After it come the key that held the server's address, and then what was added:
 * `args`, `env`, our variables, a name in the list of allowed tools, and `type:WAS`.
 */
export const SETUP_FLAG = '--setup=';
