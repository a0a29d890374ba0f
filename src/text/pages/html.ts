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

/**
 * The page's title and content as Markdown, without the site's furniture. Headers before the page stay as they are.
 * Links are made absolute when `url` is given.
 */
export function htmlToMarkdown(text: string, url: string | undefined): string {
  const start = Math.max(0, pageStart(text));
  const page = parsePage(withoutMarks(text.slice(start)));
  const titles = page.all.filter((element) => element.tag === 'title' && !around(element, kind('svg')));
  const title = textOf(titles[0]);
  for (const element of titles) element.remove();

  for (const step of [
    revealHidden,
    writeFormulas,
    writeScripts,
    flattenCode,
    writeFields,
    writeIcons,
    removeFurniture,
  ]) {
    step(page);
  }
  resolveLinks(page, url, text.length);

  const markdown = toMarkdown(page.root);
  const titled = !title || /^#{1,2} (.*)/m.exec(markdown)?.[1]?.includes(title);
  const parts = [text.slice(0, start).trim(), titled ? '' : `# ${title}`, redirectIn(page, url), markdown];
  return parts.filter(Boolean).join('\n\n');
}
