import { describe, expect, it } from 'vitest';
import { formatOf } from '../../src/text/format.ts';
import { htmlToMarkdown } from '../../src/text/pages/html.ts';

const convert = (html) => htmlToMarkdown(html, 'https://a.test/docs/').replaceAll('https://a.test', '');
const writes = (cases) => it.each(cases)('writes %s', (html, markdown) => expect(convert(html)).toBe(markdown));
const fenced = (...lines) => ['```', ...lines, '```'].join('\n');
const MENU = '<nav><a href="/">Start</a> <a href="/jobs">Careers</a></nav>';
const TEXT = '<p>The pump stops by itself when the tank is full.</p>';

describe('struck text', () => {
  writes([
    ['<strike>9</strike> <span style="TEXT-DECORATION: underline line-through">8</span> 7', '~~9~~ ~~8~~ 7'],
    ['<style>.was{text-decoration:line-through}</style><i class="was">9</i> 7', '~~*9*~~ 7'],
    ['<span class="hover:line-through no-strike">9</span>', '9'],
    ['<del><p>One</p><ul><li>Two <b>more</b></ul></del>', '~~One~~\n\n- ~~Two **more**~~'],
    ['<pre>run <s>--old</s> --new</pre>', fenced('run ~~--old~~ --new')],
    ['<table><tr><th>A<th>B<tr class="line-through"><td>x<td>y</table>', '| A | B |\n| --- | --- |\n| ~~x~~ | ~~y~~ |'],
  ]);
});

describe('a diff', () => {
  const row = (kind, code) =>
    `<tr><td class="blob-num" data-line-number="1"><td class="blob-code-${kind}">\n <b>${code}</b>`;
  writes([
    ['<pre>a\n<span class="line-removed">b</span>\n<ins>c</ins></pre>', fenced(' a', '-b', '+c')],
    ['<pre><span data-diff="-">- name: a</span></pre>', fenced('-- name: a')],
    ['<pre><span class="deleted">-a</span>\n<span class="added">+b</span></pre>', fenced('-a', '+b')],
    ['<pre><span class="add">x</span> = 1</pre>', fenced('x = 1')],
    [
      `<table>${row('context', 'a()')}${row('deletion', 'b()')}${row('addition', '42')}</table>`,
      fenced(' a()', '-b()', '+42'),
    ],
    ['<div class="diff"><div class="removed">a()</div><div class="added">b()</div></div>', fenced('-a()', '+b()')],
    [
      '<table><tr><th>A<th>B<tr class="added"><td>id<td class="remove">x</table>',
      '| A | B |\n| --- | --- |\n| + id | x |',
    ],
  ]);
});

describe('what a style sets apart', () => {
  writes([
    ['<div class="d-flex"><span>1</span><span>2</span>3</div>', '1 2 3'],
    ['<p style="display: inline-grid"><span>4</span><span>5</span></p>', '4 5'],
    ['<span class="tag">c</span><span class="MuiChip-root">go</span>', 'c go'],
    ['<p class="flex"><span><mark>re</mark>start</span><span class="flex-none">now</span></p>', 'restart now'],
  ]);
});

describe('a table', () => {
  it.each([
    ['<tr><th>A<th>B<th>C<tr><td>a<td><td><pre>x\n  y</pre>', '| a |  | ```<br>x<br>  y<br>``` |'],
    ['<tr><th>A<th>B<th>C<tr><td>a<td><td><table><tr><td>1<td>2</table>', '| a |  | \\|  \\|'],
    [`<tr><td colspan=2>${'long '.repeat(9)}<tr><td>a<td>b`, 'long | (same as left) |'],
    ['<tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td>b<td>3', '| a | 2 |\n| b | 3 |'],
    ['<tr><td><font>a<td><p>b<tr><td>c<td>d', '| a | b |\n| c | d |'],
    ['<p>Stray words</p><tr><td>a<td>b', 'Stray words'],
  ])('keeps each value of %s in its place', (rows, part) => {
    expect(convert(`<table>${rows}</table>`)).toContain(part);
  });

  it('is known by its roles', () => {
    const head = ['A', 'B', 'C'].map((name) => `<b role="columnheader">${name}</b>`).join('');
    const cells = '<i role="rowheader">x</i><div><i role="gridcell" aria-colindex="3">7</i></div>';
    expect(
      convert(`<div role="grid"><div role="row">${head}</div><div><div role="row">${cells}</div></div></div>`),
    ).toBe('| A | B | C |\n| --- | --- | --- |\n| x |  | 7 |');
  });
});

describe('a list', () => {
  writes([
    ['<ol><li>a</li><ol type="i" start="4"><li>b</li><ul><li>c</ul></ol><li>d</ol>', '1. a\n   iv. b\n      - c\n2. d'],
    ['<ol style="list-style: upper-alpha" start="26"><li>a<li>b</ol>', 'Z. a\nAA. b'],
    ['<ol class="lowerroman" reversed><li>a<li>b</ol>', 'ii. a\ni. b'],
    ['<ul><li><p>a<li><p>b</ul>', '- a\n- b'],
  ]);
});

describe('a form', () => {
  writes([
    [
      '<label for="a">Mail</label><input id="a" type="checkbox" checked><label for="b">Fax</label><input id="b" type="checkbox">',
      '[x] Mail\n\n[ ] Fax',
    ],
    ['<label><input type="radio" checked> Other: <input value="mine"></label>', '(x) Other: [mine]'],
    ['Run <input type="radio"> daily <input type="radio" checked> weekly', 'Run\n( ) daily\n(x) weekly'],
    ['Mail <input type="checkbox" checked> Fax <input type="checkbox">', 'Mail [x]\nFax [ ]'],
    ['<select><option>a<option selected>b<option>c</select>', '[b] (other options: a, c)'],
    [
      '<input aria-label="Port" value="80"><button role="switch" aria-checked="false">Dark</button>',
      'Port [80] [ ] Dark',
    ],
    ['<textarea>a &amp; b\n  c</textarea>', fenced('a & b', '  c')],
    ['Key <input TYPE="PASSWORD" value="s3"><input type="hidden" value="t0"><input hidden value="t1">', 'Key'],
  ]);
});

describe('an address', () => {
  writes([
    [`<meta http-equiv="Refresh" content="5;URL='../new?a=1'">`, 'This page redirects to /new?a=1'],
    ['<meta http-equiv="refresh" content="30"><p>Live', 'Live'],
    ['<video title="Tour"><source src="a.webm">Get a newer browser.</video>', '[video: Tour](/docs/a.webm)'],
    ['<iframe src="about:blank" data-src="/map"></iframe><iframe src="/count" width="1"></iframe>', '[iframe](/map)'],
    [
      '<img alt="a" src="grey.gif" data-lazy-src="a.png"><noscript><img alt="a" src="a.png"></noscript>',
      '![a](/docs/a.png)',
    ],
    ['<img alt="a" src="grey.gif" srcset="s.png 400w,l.png 800w">', '![a](/docs/l.png)'],
    ['<img alt="a" src="a.png" srcset="a2.png 2x">', '![a](/docs/a.png)'],
  ]);
});

describe('code without a pre', () => {
  writes([
    ['<code>for a:<br>\n&nbsp;&nbsp;b</code>', fenced('for a:', '  b')],
    ['<div style="white-space: pre">a:\n  b\n\n  c</div>', fenced('a:', '  b', '', '  c')],
    ['<p class="whitespace-pre-wrap">see <a href="/l">this</a>\n  next</p>', 'see [this](/l)\n  next'],
    ['<code>wrapped\n in the source</code>', '`wrapped in the source`'],
  ]);
});

describe("among the site's furniture", () => {
  it.each([
    [`<header><h2><a href="/p">Moving house</a></h2>${MENU}</header><main>${TEXT}</main>`, '## [Moving house](/p)'],
    [`<header><a href="/p"><h1>Moving house</h1></a>${MENU}</header>${TEXT}`, '# [Moving house](/p)'],
    [`<header>${MENU}<span role="status">Read-only today.</span></header>${TEXT}`, 'Read-only today.'],
    [`<header>${MENU}<a class="announcement" href="/3">Version 2 ends in June</a></header>${TEXT}`, 'ends in June'],
    [`<main>${TEXT}</main><footer>${MENU}<div>All prices leave out the tax.</div></footer>`, 'leave out the tax'],
    [
      `<div class="has-sidebar">${MENU.repeat(40)}<div><h2>Size</h2>${TEXT.repeat(5)}<p>40 litres</p></div></div>`,
      '40 litres',
    ],
    [`<header>${MENU}<div>${TEXT.repeat(20)}<p><a href="a">Backups</a></p></div>`, '[Backups](/docs/a)'],
    [`<header>${MENU}<span>4.2.1</span></header>${TEXT}`, '4.2.1'],
    [`<div id="header"><h1>Acme</h1>${MENU}</div>${TEXT}`, '# Acme'],
    [
      `<div class="masthead"><h2><a href="/p">Moving</a></h2><a href="/">Start</a> | <a href="/j">Careers</a> |</div>${TEXT}`,
      'Moving',
    ],
    [`${MENU}<h1>Index</h1><nav><a href="a">Backups</a></nav>`, '[Backups](/docs/a)'],
    [`${MENU}<main><h1>Ops</h1>${TEXT}<ul class="nav"><li><a href="a">Backups</a></ul></main>`, '[Backups](/docs/a)'],
    [`${MENU}<h1>Ops</h1>${TEXT}<nav><h2>Guides</h2><a href="a">Backups</a></nav>`, '[Backups](/docs/a)'],
  ])('the page keeps its own: %s', (html, kept) => {
    expect(convert(html)).toContain(kept);
    expect(convert(html)).not.toContain('Careers');
  });
});

describe('a page', () => {
  it('is known after the headers of a response, which stay', () => {
    const headers = 'HTTP/1.1 301 Moved\r\ncontent-type: text/plain\r\n\r\nHTTP/1.1 200 OK\r\ncontent-type: text/html';
    const printed = `${headers}\r\n\r\n<style>p{margin:0}</style><p>Hello`;
    expect(formatOf(printed)).toBe('html');
    expect(convert(printed)).toBe(`${headers}\n\nHello`);
  });

  it.each(['<script>go()</script><div>Hi</div>', '<!-- a > b --><style>a{}</style><p>Hi</p>\n200'])(
    'may be %j',
    (text) => {
      expect(formatOf(text)).toBe('html');
    },
  );

  it('ends where the next response, or a last word, begins', () => {
    const printed = '<html><p>One</p></html>\nHTTP/2 404\nage: 1\n\n<html><p>Two</p></html>\nstatus 404\ntook 2 s\n';
    expect(convert(printed)).toBe('One\n\nHTTP/2 404\nage: 1\n\nTwo\n\nstatus 404\ntook 2 s');
  });

  it.each([
    '<script setup>go()</script>\n<template><p>Hi</p></template>',
    '<p align="center">Logo</p>\n\n# Read me',
    'HTTP/2 200\r\ncontent-type: text/plain\r\n\r\n<html><p>A file</p></html>',
  ])('is not %j', (text) => {
    expect(formatOf(text)).not.toBe('html');
  });
});
