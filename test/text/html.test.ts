import { describe, expect, it } from 'vitest';
import { htmlToMarkdown } from '../../src/engine/jobs.ts';

const convert = (html: string, url?: string): Promise<string> => htmlToMarkdown(html, url, { timeoutMs: 50_000 });
const page = (body: string): string =>
  `<!DOCTYPE html><html><head><title>Guide</title><style>p{color:red}</style></head><body>${body}</body></html>`;
const PROSE = `<p>${'This sentence, like the others, explains how the thing works. '.repeat(8)}</p>`.repeat(3);

describe('HTML to Markdown', () => {
  it.each(['main', 'article', 'div'])('keeps the title and the content of a %s, and drops the rest', async (tag) => {
    const markdown = await convert(
      page(`<nav><a href="/">Home</a></nav><div class="sidebar">Popular</div><script>track()</script>
        <${tag}><h1>Guide</h1>${PROSE}<h2>Next</h2><p>See <a href="../b?x=1&amp;copy=2">max_tokens</a>.</p></${tag}>
        <footer>Imprint</footer>`),
      'https://a.test/docs/a/',
    );
    expect(markdown).toMatch(/^# Guide\n\nThis sentence/);
    expect(markdown).toContain('## Next\n\nSee [max_tokens](https://a.test/docs/b?x=1&copy=2).');
    expect(markdown).not.toMatch(/Home|Popular|track|Imprint|color/);
  });

  it('keeps the language, whitespace and comments of code', async () => {
    const code = '<span class="comment"># a &lt; b</span>\nif a:\n\n\n    print("```")  ';
    const markdown = await convert(page(`${PROSE}<div class="highlight-python"><pre>${code}\n</pre></div>`));
    expect(markdown).toContain('````python\n# a < b\nif a:\n\n\n    print("```")  \n````');
  });

  it.each([
    ['<tr><th>A<th>B<tr><td>x|y<td><p>1<p>2', '| A | B |\n| --- | --- |\n| x\\|y | 1<br>2 |'],
    ['<tr><td>a</td><td></td></tr>', '|  |  |\n| --- | --- |\n| a |  |'],
    [
      '<caption>T</caption><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5',
      'T\n\n| A | A | B |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| 1 | 4 | 5 |',
    ],
    ['<tr><td>1</td><td><pre>a\n b</pre></td></tr>', '1\n\n```\na\n b\n```'],
  ])('writes the table %s', async (rows, table) => {
    expect(await convert(`<table>${rows}</table>`)).toBe(table);
  });

  it.each([
    ['', ''],
    ['just text', 'just text'],
    ['<p>One</p><p>Two <a href="/x">x</a></p>', 'One\n\nTwo [x](/x)'],
    ['<title>T</title><p>Hi', '# T\n\nHi'],
    ['<h1>404</h1>', '# 404'],
    ['<nav><a href="a">Only</a></nav>', '[Only](a)'],
    ['<main></main><p>Outside</p>', 'Outside'],
    ['<a href="/p"><h3>Card</h3><p>text</p></a>', '[Card text](/p)'],
    ['<p><img alt="Chart" src="data:image/png;base64,AAAA"> <a href=" javascript:go()">go</a></p>', 'Chart go'],
  ])('loses nothing of %j', async (html, markdown) => {
    expect(await convert(html)).toBe(markdown);
  });

  it('keeps the links of an index page', async () => {
    const links = Array.from({ length: 200 }, (_, n) => `<li><a href="/m${n}">module ${n}</a></li>`).join('');
    const markdown = await convert(page(`<div>${PROSE}</div><div class="menu"><ul>${links}</ul></div>`));
    expect(markdown.match(/\[module \d+\]/g)).toHaveLength(200);
  });

  it('keeps the short entries of a reference page', async () => {
    const entry = '<div class="extra"><dl><dt><code>share()</code></dt><dd>Shares.</dd></dl></div>';
    expect(await convert(page(`<div>${PROSE}</div>${entry}`))).toContain('`share()`\n\nShares.');
  });

  it('resolves links against the base element', async () => {
    expect(await convert('<base href="/v2/"><a href="a">a</a>', 'https://a.test/x')).toBe('[a](https://a.test/v2/a)');
  });
});
