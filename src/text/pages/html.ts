import { flattenCode } from './code.ts';
import { pageStart } from './detect.ts';
import { writeFields } from './forms.ts';
import { removeFurniture } from './furniture.ts';
import { revealHidden } from './hidden.ts';
import { writeIcons } from './icons.ts';
import { redirectIn, resolveLinks } from './links.ts';
import { toMarkdown } from './markdown.ts';
import { writeFormulas, writeScripts } from './math.ts';
import { parsePage } from './parse.ts';
import { withoutMarks } from './spacing.ts';
import { around, kind, textOf } from './tree.ts';

/** Ends a page, where another response follows it, or nothing but words. */
const PAGE_END = /(?<=<\/html>)(?=\s*HTTP\/|[^<]*$)/i;

/**
 * The page's title and content as Markdown, without the site's furniture. Headers before the page, and words after it,
 * stay as they are. Links are made absolute when `url` is given.
 */
export function htmlToMarkdown(text: string, url: string | undefined): string {
  const parts = text.split(PAGE_END).flatMap((part, at) => {
    const start = pageStart(part);
    if (start < 0 && at > 0) return part.trim();
    return [part.slice(0, Math.max(0, start)).trim(), ...convert(part.slice(Math.max(0, start)), url)];
  });
  return parts.filter(Boolean).join('\n\n');
}

function convert(html: string, url: string | undefined): string[] {
  const page = parsePage(withoutMarks(html));
  const titles = page.all.filter((element) => element.tag === 'title' && !around(element, kind('svg')));
  const title = textOf(titles[0]);
  for (const element of titles) element.remove();

  revealHidden(page);
  writeFormulas(page);
  writeScripts(page);
  flattenCode(page);
  writeFields(page);
  writeIcons(page);
  removeFurniture(page);
  resolveLinks(page, url, html.length);

  const markdown = toMarkdown(page.root);
  const titled = !title || /^#{1,2} (.*)/m.exec(markdown)?.[1]?.includes(title);
  return [titled ? '' : `# ${title}`, redirectIn(page, url), markdown];
}
