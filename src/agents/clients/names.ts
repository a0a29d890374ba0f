// It imports nothing, since every command loads it.

export const CLIENT_NAMES = ['codex', 'gemini', 'cursor', 'vscode', 'claude-desktop'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

/** `mcp wrap '$PRUNEWIRE_URL'` reads its URL from this variable. */
export const URL_VARIABLE = 'PRUNEWIRE_URL';

/** Whether an argument of `mcp wrap` stands for a remote server. */
export const namesUrl = (arg: string): boolean => /^https?:\/\//i.test(arg) || arg === `$${URL_VARIABLE}`;

/**
 * Marks an entry that `setup` wrapped. After it come the key that held the server's address, and then what was added:
 * `args`, `env`, our variables, a name in the list of allowed tools, and `type:WAS`.
 */
export const SETUP_FLAG = '--setup=';
