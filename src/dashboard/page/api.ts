import { credentials, keepToken } from './sign-in.ts';

/** Without the credentials that the address bar may hold, since fetch refuses a URL that has them. */
const PAGE_URL = location.origin + location.pathname;

export const apiUrl = (path: string): string => new URL(`api/${path}`, PAGE_URL).href;

/** The browser holds no token, or not the server's. */
export class SignedOut extends Error {}

export async function answerTo(path: string, signal?: AbortSignal, method = 'GET'): Promise<Response> {
  // With this header a refusal comes back to the script, and does not open the browser's prompt.
  const response = await fetch(apiUrl(path), {
    method,
    signal,
    headers: { 'X-Requested-With': 'fetch', ...credentials() },
  });
  const session = response.headers.get('Prunewire-Session');
  if (session) keepToken(session);
  if (response.ok) return response;
  if (response.status === 401) throw new SignedOut('You are signed out. Close this, and sign in.');
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The proxy answered ${response.status}.`);
}

export const read = async <Answer>(path: string, signal?: AbortSignal): Promise<Answer> =>
  (await answerTo(path, signal)).json();

/** With any byte-order mark, which `Response.text` would drop. */
export const readText = async (path: string, signal?: AbortSignal): Promise<string> =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(await (await answerTo(path, signal)).arrayBuffer());

/** `fetch` fails with a TypeError where nothing answers. */
export const messageOf = (error: unknown): string =>
  error instanceof TypeError ? 'The proxy is not answering.' : (error as Error).message;

const RETRY_MS = 3000;

/**
 * Runs a step again and again while the page is in view, never two at a time, and more slowly while it fails. It stops
 * once the user is signed out, since no further try could succeed.
 */
export function repeat(everyMs: number, step: () => Promise<void>, onFailure: (error: unknown) => void): void {
  const turn = async (): Promise<void> => {
    let pause = everyMs;
    try {
      await step();
    } catch (error) {
      pause = RETRY_MS;
      onFailure(error);
      if (error instanceof SignedOut) return;
    }
    setTimeout(() => {
      if (document.hidden) document.addEventListener('visibilitychange', () => void turn(), { once: true });
      else void turn();
    }, pause);
  };
  void turn();
}
