import { expect, test } from '@jest/globals';
import { commandIn } from '../commands/command-in.js';
import { PROJECT_ARGUMENT, projectNamed } from './project-words.js';
import { repoIn } from './repo-name.js';

const command = { word: 'project', plural: true, takesLinks: true, argument: { usage: '', pattern: PROJECT_ARGUMENT } };
const argumentIn = (text: string, attachments: string[] = []) =>
  commandIn([command], { text, attachments }, { direct: true, appUser: 'app' })?.argument;

test.each([
  'acme/shop',
  '`acme/shop`',
  '"acme/shop"',
  '“acme/shop”',
  'acme/shop.',
  'acme/shop/',
  'acme / shop',
  '@acme/shop',
  '\uFEFFacme/shop\u200B',
  'ａｃｍｅ／ｓｈｏｐ',
  '\u00A0acme/shop.git',
  '<https://github.com/acme/shop>',
  '<https://github.com/acme/shop|https://github.com/acme/shop>',
  '<http://github.com/acme/shop|github.com/acme/shop>',
  '<https://github.com/acme/shop|GitHub - acme/shop: A shop>',
  '<https://WWW.GitHub.com/acme/shop.git/>',
  '<https://github.com/acme/shop/tree/main/src>',
  '<https://github.com/acme/shop?tab=readme&amp;a=b#top>',
  '<https://user:secret@github.com/acme/shop.git>',
  '<mailto:git@github.com|git@github.com>:acme/shop.git',
  'ssh://git@ssh.github.com:443/acme/shop.git',
  'git clone <https://github.com/acme/shop.git>',
  '`gh repo clone acme/shop`',
])('project add %s', (pasted) => {
  expect(repoIn(argumentIn(`<@app> project add ${pasted}`)!.slice('add'.length))).toBe('acme/shop');
});

test.each([
  ['vercel/next.js', 'vercel/next.js'],
  ['acme/.github', 'acme/.github'],
  ['git@github.com:37/shop.git', '37/shop'],
  ['shop', undefined],
  ['acme/..', undefined],
  ['acme/shop/cart', undefined],
  ['acme/shop and more', undefined],
  ['https://github.com/acme', undefined],
  ['https://gitlab.com/acme/shop', undefined],
  ['https://github.com.example.org/acme/shop', undefined],
])('%s is the repo %s', (typed, repo) => {
  if (repo) expect(repoIn(typed)).toBe(repo);
  else expect(() => repoIn(typed)).toThrow(/not a repo|not on github.com/);
});

test('with an Enterprise host, an address on github.com is another repo', () => {
  expect(repoIn('https://git.example.com/acme/shop', 'https://git.example.com')).toBe('acme/shop');
  expect(() => repoIn('https://github.com/acme/shop', 'https://git.example.com')).toThrow('not on git.example.com');
});

test("a link's preview does not hide the command", () => {
  expect(argumentIn('project add <https://github.com/acme/shop>', ['A shop'])).toBeDefined();
  expect(argumentIn('project', ['A forwarded message'])).toBeUndefined();
});

test('a sentence that opens with the word is no command', () => {
  for (const text of ['project add a footer', 'Project status please', 'project delete the old cart code'])
    expect(argumentIn(text)).toBeUndefined();
  expect(argumentIn('Projects?')).toBe('');
});

test('a project is meant by its name, its repo, its channel, or by being the only one', () => {
  const project = (id: string, name: string, channel?: string) =>
    ({ id, name, channel, repo: `acme/${name}`, workspaceId: id, createdBy: 'ada' }) as const;
  const [shop, blog, twin] = [project('1', 'shop', 'C1'), project('2', 'blog'), project('3', 'blog')];
  expect(projectNamed('SHOP', [shop, blog])).toBe(shop);
  expect(projectNamed('acme/blog', [shop, blog], 'C1')).toBe(blog);
  expect(projectNamed('', [shop, blog], 'C1')).toBe(shop);
  expect(projectNamed('', [blog], 'C1')).toBe(blog);
  expect(() => projectNamed('', [shop, blog])).toThrow('Yours are: shop, blog.');
  expect(() => projectNamed('blog', [blog, twin])).toThrow('Several');
});
