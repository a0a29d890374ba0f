export const PICTURES = '{ id: pictures, level: lean, match: { shape: { "*": "*" } }, drop: "**.avatar_url" }';

export const ACME_RULES = `
version: 1
name: acme
hosts: [api.acme.test]
rules:
  - id: noise
    drop: ["**.tracking"]
  - id: orders
    level: lean
    match: { path: /orders }
    keep: [total, items.id, items.price]
  - id: search
    level: lean
    match: { method: POST, path: /search }
    keep: [total, items.id]
  - id: listing
    level: lean
    match: { tool: "list_*" }
    keep: [total, items.id]
  - ${PICTURES}
`;

export const BIG_ID = '725653563933458432';

/** Written by hand, since JSON.stringify cannot write these numbers. */
export function orders(count = 5) {
  const item = (n) =>
    `{"id":${BIG_ID},"n":${n},"price":1.10,"note":"order number ${n}","tracking":"${'t'.repeat(40)}",` +
    `"Customer":{"Name":"c${n}","avatar_url":"https://img.acme.test/avatars/${n}/large.png"}}`;
  return `{"total":${count},"items":[${Array.from({ length: count }, (_, n) => item(n)).join(',')}]}`;
}

export const FAILURE = 'Error: disk quota exceeded on volume 7';

export const log = (count = 2000, failureAt = 900) =>
  Array.from({ length: count }, (_, n) => (n === failureAt ? FAILURE : `uploaded chunk ${n} to the bucket`)).join('\n');

const paragraph = '<p>The kettle boils a litre of water in three minutes, and switches itself off when it is dry.</p>';

export const PAGE = `<!doctype html><html><head><title>Kettles</title><script>track()</script></head><body>
<nav><a href="/home">Home</a> <a href="/shop">Shop navigation</a></nav>
<main><h1>Kettles</h1>${paragraph.repeat(6)}<p>See <a href="/manual">the manual</a>.</p>
<pre><code class="language-sh">kettle --boil</code></pre>
<table><tr><th>Model</th><th>Watts</th></tr><tr><td>K1</td><td>2200</td></tr></table></main>
<footer>All rights reserved</footer></body></html>`;

/** Rows that have a picture to cut, and that fold. */
export const rows = (count = 20) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    note: null,
    state: 'waiting for parts',
    url: `https://api.acme.test/workshops/north/repairs/${id}`,
    avatar_url: `https://img.acme.test/${id}.png`,
  }));
