import { answerTo, apiUrl, messageOf } from './api.ts';
import { html } from './dom.ts';

/** Long enough for the browser to have saved the file. */
const HELD_MS = 60_000;

/** A link that saves what a route gives. The browser would follow it without our secret, so a script does. */
export function downloadLink(path: string, file: string, what: string, text = `Download ${what}`): HTMLElement {
  const link = html('a', { href: apiUrl(path), download: file, 'aria-label': `Download ${what}` }, text);
  link.addEventListener('click', async (event) => {
    event.preventDefault();
    try {
      const href = URL.createObjectURL(await (await answerTo(path)).blob());
      html('a', { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), HELD_MS);
    } catch (error) {
      link.textContent = messageOf(error);
    }
  });
  return link;
}
