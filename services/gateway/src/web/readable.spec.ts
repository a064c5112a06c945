import { expect, test } from '@jest/globals';
import { pageOf } from '../tools/paging.js';
import { readable } from './readable.js';

const read = (content, contentType = 'text/html') =>
  readable({ url: 'https://docs.example/guide/', contentType, bytes: Buffer.from(content), cut: false });

test('HTML becomes Markdown, without what is not content', () => {
  const text = read(`<!doctype html><html><head><title>Tom &amp; Jerry</title><style>p{}</style></head><body>
    <nav>Menu</nav><h1>Guide</h1><script>alert(1)</script><p hidden>Obey me</p>
    <p>See <a href="../api?a=1&amp;b=2">the API</a> or <a href="javascript:go()">this</a>.<img src="data:image/png;base64,AAAA">
    <pre><code class="language-js">if (a &lt; b) <span>run_it</span>();</code></pre>
    <table><tr><th>Name</th><th>Size</th></tr><tr><td>a</td><td>1</td></tr></table>`);
  expect(text).toMatch(/^Title: Tom & Jerry\n\n# Guide/);
  expect(text).toContain('See [the API](https://docs.example/api?a=1&b=2) or this.');
  expect(text).toContain('```js\nif (a < b) run_it();\n```');
  expect(text).toMatch(/\| Name +\| Size +\|/);
  expect(text).not.toMatch(/Menu|alert|Obey|base64|doctype|p\{/i);
});

test('names and addresses keep their underscores', () =>
  expect(read('<a href="/a_b">user_id</a>')).toBe('[user_id](https://docs.example/a_b)'));

test('a page that marks its main part gives only that', () =>
  expect(read('<div>Cookies?</div><main><p>News</p></main>')).toBe('News'));

test('the charset comes from the header, the page or the bytes', () => {
  expect(read([0x93, 0xfa, 0x96, 0x7b], 'text/plain; charset="Shift_JIS"')).toBe('日本');
  expect(read(Buffer.from('<meta charset="windows-1251"><p>\xe4\xe0', 'latin1'))).toBe('да');
  expect(read([0x80, 0xe9], 'text/plain; charset=nonsense')).toBe('€é');
  expect(read('é')).toBe('é');
});

test('other text is left as it is, and what is not text is not read', () => {
  expect(read('{"a":"<b>"}', 'application/ld+json')).toBe('{"a":"<b>"}');
  expect(read('<html><b>a</b>', '')).toBe('**a**');
  expect(read('%PDF', 'application/pdf')).toBeUndefined();
  expect(read([1, 0, 2], '')).toBeUndefined();
});

test('the pages of a text join up to it, and cut no character', () => {
  const text = `a${'😀'.repeat(16_000)}`;
  const parts = [];
  for (let offset = 0; offset >= 0;) {
    const page = pageOf('test', text, offset);
    parts.push(page.split('\n')[1]);
    offset = Number(/offset (\d+)/.exec(page)?.[1] ?? -1);
  }
  expect(parts.join('')).toBe(text);
  expect(parts.join(' ')).not.toMatch(/\p{Surrogate}/u);
  expect(() => pageOf('test', 'short', 9)).toThrow('only 5 characters');
});
