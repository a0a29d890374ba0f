import { describe, expect, it } from 'vitest';
import { htmlToMarkdown } from '../../src/text/pages/html.ts';

const convert = (html) => htmlToMarkdown(html, undefined);
const PROSE = '<p>The pump moves forty litres a minute, and stops by itself when the tank is full.</p>'.repeat(12);
const inSite = (body) =>
  convert(`<header><a href="/">Acme</a><nav><a href="/jobs">Careers</a></nav></header>${body}
    <footer><a href="/legal">Legal</a> © Acme</footer>`);

describe('markup that carries meaning', () => {
  it.each([
    ['10<sup>6</sup> rows', '10^6 rows'],
    ['2<sup>n-1</sup> and 10<sup>−3</sup>', '2^(n-1) and 10^(−3)'],
    ['H<sub>2</sub>O and log<sub>2</sub> n', 'H_(2)O and log_2 n'],
    ['2<sup>2<sup>n</sup></sup>', '2^(2^n)'],
    ['<code>2<sup>31</sup>-1</code>', '`2^31-1`'],
    ['<pre>max = 2<sup>8</sup></pre>', '```\nmax = 2^8\n```'],
    ['5<span style="vertical-align: super">3</span>', '5^3'],
    ['costs 40<sup><a href="#n1">1</a></sup>', 'costs 40^[1](#n1)'],
    ['the 2<sup>nd</sup> Acme<sup>®</sup>', 'the 2nd Acme®'],
    ['<m:math><m:mfrac><m:mn>3</m:mn><m:mn>8</m:mn></m:mfrac></m:math>', '3/8'],
    ['10<span class="align-super">6</span> and CO<span class="sub">2</span>', '10^6 and CO_2'],
    ['<span style="display:block">12</span><span class="block">34</span>', '12 34'],
    ['2<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math>cups', '2 1/4 cups'],
    ['<mjx-container aria-label="n squared"><svg></svg></mjx-container>', 'n squared'],
    ['<span class="katex"><span>8</span><span>3</span></span>', '[formula, without its layout: 83]'],
    ['<ul><li><span title="Included"><svg></svg></span>Export</ul>', '- (Included) Export'],
    ['<math alttext="formula"><msup><mi>n</mi><mn>2</mn></msup></math>', 'n^2'],
    ['<span class="mwe-math-element"><img src="a.png" alt="n^2"></span>', 'n^2'],
    ['<div class="katex"><p>Take <math><mi>n</mi></math>.</p><p>Then stop.</p></div>', 'Take n.\n\nThen stop.'],
    ['<del>30</del> 20', '~~30~~ 20'],
    ['<ol start="4"><li>a<li value="9">b<li>c</ol>', '4. a\n9. b\n10. c'],
    ['<ul><li><input type="checkbox" checked>a<li><input type="checkbox">b</ul>', '- [x] a\n- [ ] b'],
    ['C:\\Users\\*_a[0]', 'C:\\Users\\*_a[0]'],
  ])('writes %s as %j', (html, markdown) => {
    expect(convert(html)).toBe(markdown);
  });

  const half = '<mfrac><mn>1</mn><mn>2</mn></mfrac>';
  const sum = '<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>';
  it.each([
    [`<mfrac>${sum}<mn>2</mn></mfrac>`, '(a+b)/2'],
    [`<mn>2</mn>${half}`, '2 (1/2)'],
    [`<mi>n</mi><mo>/</mo>${half}`, 'n/ (1/2)'],
    [`<msup>${sum}<mn>2</mn></msup>`, '(a+b)^2'],
    ['<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup><mi>y</mi>', 'x_i^2 y'],
    [`<msqrt>${sum}</msqrt><mo>-</mo><mroot><mn>8</mn><mn>3</mn></mroot>`, 'sqrt(a+b)-8^(1/3)'],
    ['<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>', '[1, 2; 3, 4]'],
    ['<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>', '^14 C'],
    ['<menclose notation="radical"><mn>9</mn></menclose>', 'radical(9)'],
    ['<mn>3</mn><mspace width="1em"/><mn>4</mn>', '3 4'],
  ])('writes the formula %s as %j', (mathml, plain) => {
    expect(convert(`<math>${mathml}</math>`)).toBe(plain);
  });

  it.each([
    `<span class="katex"><span class="katex-mathml"><math><semantics>${half}<annotation encoding="application/x-tex">\\frac{1}{2}</annotation></semantics></math></span><span class="katex-html" aria-hidden="true">21</span></span>`,
    `<span class="mwe-math-element"><math alttext="\\frac{1}{2}">${half}</math><img src="a.svg" alt="1/2"></span>`,
    '<script type="math/tex">\\frac{1}{2}</script>',
    '<span class="MathJax_Preview">12</span><span class="MathJax">12</span><script type="math/tex">\\frac{1}{2}</script>',
    '<span data-math="\\frac{1}{2}"><span class="katex"><span>2</span><span>1</span></span></span>',
  ])('writes a rendered formula once, as its TeX: %s', (html) => {
    expect(convert(html)).toBe('$\\frac{1}{2}$');
  });

  it.each([
    ['<svg aria-label="Yes"><path d="M0 0"/></svg>', 'Yes'],
    ['<svg><title>Yes</title><path d="M0 0"/></svg>', 'Yes'],
    ['<img src="/tick.png" alt="Yes">', 'Yes'],
    ['<img src="/tick.png" title="Yes">', 'Yes'],
    ['<i class="fa fa-check" title="Yes"></i>', 'Yes'],
    ['<span aria-label="Yes"><svg aria-hidden="true"></svg></span>', 'Yes'],
    ['<svg aria-hidden="true"></svg><span class="sr-only">Yes</span>', 'Yes'],
    ['<svg aria-labelledby="t"><title id="t">Yes</title></svg>', 'Yes'],
    ['<span class="material-icons" aria-label="Yes">\ue5ca</span>', 'Yes'],
    ['<button aria-label="Yes"><svg></svg></button>', 'Yes'],
    ['<span title="Yes">●</span>', '● Yes'],
    ['<span role="img" aria-label="Yes">done</span>', 'done (Yes)'],
    ['<i class="fa-solid fa-xmark"></i>', 'xmark'],
    ['<input type="checkbox" checked disabled>', '[x]'],
    ['<svg aria-hidden="true" aria-label="Yes"></svg><sup>1</sup>', 'Yes ^1'],
    ['<svg><use xlink:href="/all.svg#icon-tick"/></svg>', 'tick'],
    ['<svg data-icon="xmark"></svg>', 'xmark'],
    ['<ion-icon name="close"></ion-icon>', 'close'],
    ['<span class="mark yes"></span>', 'yes'],
    ['<img src="/pictures/not-done.png">', 'not-done'],
  ])('names the icon %s in a cell', (icon, name) => {
    expect(convert(`<table><tr><th>A<th>B<tr><td>Export<td>${icon}</table>`)).toContain(`| Export | ${name} |`);
  });
});

describe('line numbers', () => {
  const CODE = ['if ready:', '', '    go(7)', '42'];
  const each = (write, between = '\n') => CODE.map((line, at) => write(line, at + 9)).join(between);
  const code = CODE.join('\n');
  const numbers = each((_, n) => n);

  it.each(
    Object.entries({
      Pygments: `<pre>${each((line, n) => `<span class="linenos${n === 10 ? ' special' : ''}">${n}</span>${line}`)}</pre>`,
      'Pygments with styles': `<pre>${each((line, n) => `<span style="color: #777; padding: 0 5px">${n}</span>${line}`)}</pre>`,
      'Pygments, every other line': `<pre>${each((line, n) => `<span style="padding: 0 5px">${n % 2 ? ' ' : n}</span>${line}`)}</pre>`,
      Chroma: `<pre><code>${each((line, n) => `<span class="line"><span class="ln">${n}</span><span class="cl">${line}\n</span></span>`, '')}</code></pre>`,
      'Chroma with a table': `<table class="lntable"><tr><td class="lntd"><pre><code>${each((_, n) => `<span class="lnt">${n}\n</span>`, '')}</code></pre><td class="lntd"><pre><code>${code}</code></pre></table>`,
      Rouge: `<pre><code><table><tbody><tr><td class="rouge-gutter gl"><pre class="lineno">${numbers}\n</pre></td><td class="rouge-code"><pre>${code}\n</pre></td></tr></tbody></table></code></pre>`,
      'highlight.js': `<pre><code><table>${each((line, n) => `<tr><td class="hljs-ln-numbers">${n}</td><td class="hljs-ln-code">${line}</td></tr>`, '')}</table></code></pre>`,
      Prism: `<pre class="line-numbers"><code>${each((line) => `<span class="code-line line-number">${line}\n</span>`, '')}</code></pre>`,
      VitePress: `<div><button>Copy</button><pre><code>${each((line) => `<span class="line">${line}</span>`)}</code></pre><div class="line-numbers-wrapper">${each((_, n) => `<span>${n}</span><br>`, '')}</div></div>`,
      'a table of rows': `<table>${each((line, n) => `<tr><td data-line-number="${n}"></td>\n<td class="blob-code">${line}</td></tr>`)}</table>`,
      Doxygen: `<div class="fragment">${each((line, n) => `<div class="line"><a name="l${n}"></a><span class="lineno">  ${n}</span>${line}</div>`)}</div>`,
      SyntaxHighlighter: `<div class="syntaxhighlighter"><table><tr><td class="gutter">${each((_, n) => `<div class="line">${n}</div>`, '')}</td><td class="code">${each((line) => `<div class="line"><code>${line.replaceAll(' ', '&nbsp;')}</code></div>`, '')}</td></tr></table></div>`,
      rustdoc: `<pre><code>${each((line, n) => `<a href="#${n}" id="${n}" data-nosnippet>${n}</a>${line}`)}</code></pre>`,
      Hexo: `<table><tr><td class="gutter"><pre>${each((_, n) => `<span class="line">${n}</span><br>`, '')}</pre><td><pre>${each((line) => `<span class="line">${line}</span><br>`, '')}</pre></table>`,
      'lines with no pre': `<div>${each((line, n) => `<div class="line"><span class="ln">${n}</span><code>${line}</code></div>`)}</div>`,
      'a column inside the block': `<pre><code>${numbers}</code><code>${code}</code></pre>`,
      'a list': `<pre><ol class="linenums">${each((line) => `<li>${line}</li>`, '')}</ol></pre>`,
      'rows with unknown names': `<pre>${each((line, n) => `<div class="x1"><span class="x2">${n}</span><span class="x3">${line}</span></div>`, '')}</pre>`,
      'Rouge inside a code element': `<code><table><tr><td class="gl"><pre>${numbers}</pre></td><td><pre>${code}</pre></td></tr></table></code>`,
      Gitea: `<table>${each((line, n) => `<tr><td><span data-line-number="${n}"></span></td><td>${line}</td></tr>`, '')}</table>`,
      GeSHi: `<ol>${each((line) => `<li><pre class="de1">${line}</pre></li>`, '')}</ol>`,
      Ace: `<div><div class="ace_gutter">${each((_, n) => `<div>${n}</div>`, '')}</div><div>${each((line) => `<div class="ace_line">${line}</div>`, '')}</div></div>`,
      'a pre in each row': `<table>${each((line, n) => `<tr><td class="num">${n}</td><td><pre>${line}</pre></td></tr>`, '')}</table>`,
      'rows with a heading each': `<table class="code">${each((line, n) => `<tr><th>${n}</th><td>${line}</td></tr>`, '')}</table>`,
      'a code element alone': `<code>${each((line, n) => `<span class="line"><span class="ln">${n}</span>${line}</span>`)}</code>`,
      'numbers with a space after them': `<pre>${each((line, n) => `<b>${n}:</b> ${line}`)}</pre>`,
      'a column with no name': `<div><div>${each((_, n) => `<div>${n}</div>`, '')}</div><pre>${code}</pre></div>`,
    }),
  )('leaves only the code from %s', (_, html) => {
    expect(convert(html)).toBe(`\`\`\`\n${code}\n\`\`\``);
  });

  it.each([
    ['<pre><span class="mi">1</span>,a\n<span class="mi">2</span>,b</pre>', '1,a\n2,b'],
    ['<pre><span style="color:#79B8FF">1</span> a\n<span style="color:#79B8FF">2</span> b</pre>', '1 a\n2 b'],
    ['<pre><span class="num">1</span>rem\n<span class="num">2</span>rem</pre>', '1rem\n2rem'],
    ['<table><tr><td>1<td><code>EPERM</code><tr><td>2<td><code>ENOENT</code></table>', '| 2 | `ENOENT` |'],
    ['<pre><code>a(1)</code><code>b(2)</code></pre>', 'a(1)\nb(2)'],
    ['<pre>a = <span>1</span>\nb = <span>2</span></pre>', 'a = 1\nb = 2'],
    ['<div><pre>print(1)\nprint(2)</pre><pre>1\n2</pre></div>', '```\n1\n2\n```'],
    ['<div><pre>1\n2</pre><pre>a\nb</pre><p>Both files.</p></div>', '```\n1\n2\n```'],
  ])('keeps the numbers that belong to %s', (html, kept) => {
    expect(convert(html)).toContain(kept);
  });

  it('knows them by the words that run on from them, also where they skip', () => {
    const html = '<pre><span class="num">7</span>start()\n<span class="num">12</span>stop()</pre>';
    expect(convert(html)).toBe('```\nstart()\nstop()\n```');
  });

  it.each([
    '<pre><div class="top">run.sh</div><div><code>go(7)</code></div></pre>',
    '<pre><div> <div>run.sh</div><div><div class="cm-content">go(7)</div></div></div></pre>',
    '<pre><code><div class="code-header">run.sh</div><div>go(7)</div></code></pre>',
  ])('puts the bar of %s before the code', (html) => {
    expect(convert(html)).toBe('run.sh\n\n```\ngo(7)\n```');
  });
});

describe('sections', () => {
  const FACT = '<p>Open port 7419 first.</p>';

  it.each([
    `<div style="display:none" aria-hidden="true">${FACT}</div>`,
    `<details><summary>More</summary>${FACT}</details>`,
    `<div id="request-header"><h2>Request header</h2>${FACT}</div>`,
    `<div id="cookie-consent"><h2>Cookie consent</h2>${FACT}</div>`,
    `<section id="ads"><h2>Ads</h2>${FACT}</section>`,
    `<div id="sidebar"><h2>Sidebar</h2>${FACT}</div>`,
    `<div class="comments share footer">${FACT}</div>`,
    `<div class="sidebar">${FACT}</div>`,
    `<aside>${FACT}</aside>`,
    `<div class="card"><header>${FACT}</header></div>`,
    `<div class="card"><footer>${FACT}</footer></div>`,
    `<acme-note><template shadowrootmode="open">${FACT}</template></acme-note>`,
    `<template x-if="tab === 2">${FACT}</template>`,
    `<noscript>${FACT}</noscript>`,
    `<noscript><p>JavaScript clients: Open port 7419 first.</p></noscript>`,
    `<div id="cookie-consent"><div class="titlepage"><h2>Cookie consent</h2></div>${FACT}</div>`,
    '<div class="card-footer">Open port 7419 first.</div>',
    '<template><div>Open port 7419 first.</div></template>',
    `<template><pre>echo \${HOME}</pre>${FACT}</template>`,
    '<input readonly value="Open port 7419 first.">',
    `<div hidden id="S:4">${FACT}</div>`,
  ])('keeps %s, in the content or beside it', (section) => {
    for (const page of [
      `<div>${PROSE}${section}</div>`,
      `<main>${PROSE}${section}</main>`,
      `<main>${PROSE}</main>${section}`,
    ]) {
      const markdown = inSite(page);
      expect(markdown).toContain('Open port 7419 first.');
      expect(markdown).not.toMatch(/Careers|Legal|Acme/);
    }
  });

  it.each([
    '<div class="cookie-banner"><p>We use cookies. Stray.</p><button>Accept</button></div>',
    '<div class="ad">Stray offers, today only.</div>',
    '<aside><h3>Stray</h3><a href="/a">Getting started</a> <a href="/b">Reference</a></aside>',
    '<div class="docs-sidebar"><ul><li><a href="/a">Stray</a><li><a href="/b">Reference</a></ul></div>',
    '<div class="toc"><a href="#a">Stray</a></div>',
    '<template><p>{{ Stray }}</p></template>',
    '<noscript>Stray: please enable JavaScript.</noscript>',
  ])('removes %s', (furniture) => {
    expect(inSite(`${furniture}<div>${PROSE}</div>`)).not.toContain('Stray');
  });

  it.each([
    '<ul role="tablist"><li role="tab">npm<li role="tab">Yarn</ul><div><div role="tabpanel">A</div><div role="tabpanel" hidden>B</div></div>',
    '<nav><div class="nav-tabs"><a href="#a">npm</a><a href="#b">Yarn</a></div></nav><div><div class="tab-pane">A</div><div class="tab-pane">B</div></div>',
    '<div class="tabbed-labels"><label>npm</label><label>Yarn</label></div><div><div class="tabbed-block">A</div><div class="tabbed-block">B</div></div>',
  ])('puts the name of each tab over its panel: %s', (html) => {
    expect(convert(html)).toBe('**npm**\n\nA\n\n**Yarn**\n\nB');
  });

  it("keeps a notice in the site's header, and a footnote in its footer", () => {
    const header = '<header><a href="/">Stray</a><p>Version 3 is withdrawn, and gets no more fixes.</p></header>';
    const footer = '<footer><p>* These prices leave out the tax and the deposit.</p><p>© Stray</p></footer>';
    const markdown = convert(`${header}<main>${PROSE}</main>${footer}`);
    expect(markdown).toMatch(/^Version 3 is withdrawn.*leave out the tax/s);
    expect(markdown).not.toContain('Stray');
  });

  it('keeps a short page that shares a wrapper with a long menu', () => {
    const menu = `<ul class="sidebar">${'<li><a href="/a">Stray chapter</a>'.repeat(40)}</ul>`;
    const markdown = convert(`<div class="with-sidebar">${menu}<div>${PROSE.slice(0, PROSE.length / 3)}</div></div>`);
    expect(markdown).toMatch(/^The pump moves/);
  });

  it('puts a streamed part in its place, without the sign that it is loading', () => {
    const shell = '<main><p>A</p><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>D</p></main>';
    const parts =
      '<div hidden id="S:0"><p>B</p><template id="P:1"></template></div><div hidden id="S:1"><p>C</p></div>';
    expect(convert(shell + parts)).toBe('A\n\nB\n\nC\n\nD');
  });
});

describe('the size of the Markdown', () => {
  it.each(
    Object.entries({
      'a long base': `<base href="https://example.test/${'a'.repeat(100_000)}/">${'<a href="0">x</a>'.repeat(3000)}`,
      spans: `<table>${`<tr>${'<td colspan=999 rowspan=999>x'.repeat(20)}`.repeat(100)}</table>`,
      'nested lists': `${'<ul><li>'.repeat(45)}${'x<br>'.repeat(2000)}`,
      'nested quotations': `${'<blockquote>'.repeat(3000)}${'x<br>'.repeat(2000)}`,
      'nested drawings': `<svg>${'<text>'.repeat(80)}${'x '.repeat(5000)}`,
      'a shared label': `<p id="a">${'x'.repeat(20_000)}</p>${'<svg aria-labelledby="a"></svg>'.repeat(500)}`,
    }),
  )('stays in proportion to a page with %s', (_, html) => {
    const markdown = convert(html);
    expect(markdown).toContain('x');
    expect(markdown.length).toBeLessThan(html.length * 6);
  });

  it('keeps the text of a deep page, and refuses one that is past the limit', () => {
    expect(convert(`${'<div>'.repeat(4000)}<p>a</p><p>b</p>`)).toBe('a\n\nb');
    expect(() => convert('<div>'.repeat(100_000))).toThrow(/5000 elements deep/);
  });
});
