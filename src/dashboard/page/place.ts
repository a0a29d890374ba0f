// Where the user is, kept in the address's fragment so that Back, Forward and a reload keep it.

const current = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export const placeOf = (name: 'range' | 'request'): string | null => current().get(name);

function addressWith(name: string, value: string | undefined): string {
  const place = current();
  if (value === undefined) place.delete(name);
  else place.set(name, value);
  // Only the fragment is given, since the rest of the address may hold credentials.
  return `#${place}`;
}

export const setRange = (range: string): void => history.replaceState(history.state, '', addressWith('range', range));

/** All requests share one entry in the history, so that Back from any of them leads to the list. */
export function enterRequest(id: string): void {
  history[history.state?.aboveList ? 'replaceState' : 'pushState']({ aboveList: true }, '', addressWith('request', id));
}

/** Not by going back, which takes a moment and could close a request that was opened meanwhile. */
export const leaveRequest = (): void => history.replaceState(history.state, '', addressWith('request', undefined));

/** The secret of a sign-in link. It leaves the address, so that it is neither seen nor copied with it. */
export function takeToken(): string | null {
  const token = current().get('token');
  if (token !== null) history.replaceState(history.state, '', addressWith('token', undefined));
  return token;
}
