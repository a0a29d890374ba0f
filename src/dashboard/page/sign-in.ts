// The owner's secret comes in the fragment of a link, or is pasted. This tab keeps it until the server gives a session
// in its place. A cookie would not do: it goes to every port of the host, and so to other accounts' servers.
import { takeToken } from './place.ts';

const KEY = 'token';

export const keepToken = (token: string): void => sessionStorage.setItem(KEY, token);

/** Keeps the secret that the address holds, and says whether there was one. */
export function signInByLink(): boolean {
  const token = takeToken();
  if (token) keepToken(token);
  return Boolean(token);
}

/** Without a secret, the browser adds the password that it has asked for, if any. */
export function credentials(): Record<string, string> {
  const token = sessionStorage.getItem(KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}
