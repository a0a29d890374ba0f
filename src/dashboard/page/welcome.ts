import type { Welcome } from '../dashboard.ts';
import { read } from './api.ts';
import { byId, codeBlock, fact, update } from './dom.ts';

/** Shows or hides the commands for a first request. They may hold the token, so they are in the page only while shown. */
export async function showWelcome(wanted: boolean): Promise<void> {
  if (byId('welcome').hidden !== wanted) return;
  const { suggestions, secret }: Welcome = wanted ? await read('welcome') : { suggestions: [] };
  byId('welcome').hidden = !wanted;
  const facts = suggestions.map(({ about, command }) => fact(about, codeBlock('the command', command, secret)));
  update(byId('suggestions'), ...facts);
}
