import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { filesHolding } from '../support/files-holding.js';
import { contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { serve, serveJson, startSite } from '../support/site.js';

const KEY = 'the-search-key-7f3a';
const env = {
  ADJUTANT_PRIVATE_HOSTS: '127.0.0.1',
  ADJUTANT_SEARCH_KIND: 'brave',
  ADJUTANT_SEARCH_KEY: KEY,
  ADJUTANT_SEARCH_URL: '',
};

let site;
beforeAll(async () => {
  site = await startSite({
    '/guide': serve('text/html', `<h1>Otters</h1><a href="/more">More</a><p>${'They swim. '.repeat(2000)}The end.</p>`),
    '/photo': serve('image/png', 'PNG'),
    '/res/v1/web/search': serveJson({
      type: 'search',
      web: { results: [{ url: 'https://otters.example', title: 'Otters' }] },
    }),
  });
  env.ADJUTANT_SEARCH_URL = site.url;
});
afterAll(() => site.stop());
const rig = useScripted(env);

const call = (tool, input = {}) => ({ tool, input });
const instructions = () => rig.model.requests.at(-1).messages[0].content;
const modalWith = (words) =>
  rig.playground.waitFor(
    `a modal with ${words}`,
    () => rig.playground.views('ada'),
    ({ modal }) => JSON.stringify(modal ?? '').includes(words),
  );

test('what a bot notes in one thread, it knows in the next', async () => {
  await (await rig.ask('Remember that we release on Tuesdays')).waitForText('I added that');
  const [blind, read, written, hits, whole, , , list] = await rig.makeCalls([
    call('write_note', { name: 'facts', text: 'Nothing' }),
    call('read_note', { name: 'facts' }),
    call('write_note', { name: 'Facts', text: 'We release on Fridays', version: 1 }),
    call('search', { words: 'tuesday' }),
    (results) => call('read_search_hit', { kind: 'conversation', id: /"id":"(\w+)"/.exec(results[3])?.[1] }),
    call('write_note', { name: 'Scratch', text: 'x' }),
    call('delete_note', { name: 'Scratch' }),
    call('list_notes'),
  ]);
  expect(instructions()).toMatch(/<untrusted-\w+ source="your notes">\n- "Facts".*we release on Tuesdays/);
  expect(blind).toContain('already a note');
  expect(read).toMatch(/^Version 1[^]*Tuesdays/);
  expect(written).toBe('Saved as version 2.');
  expect(hits).not.toContain('"note"');
  expect(whole).toMatch(/Remember that we release on Tuesdays[^]*I added that/);
  expect(list).toMatch(/of 1:[^]*Fridays/);
});

test('in a channel the bot has no notes and no history', async () => {
  await rig.makeCalls([], (text) => rig.ask(`<@adjutant> ${text}`, 'general'));
  const { tools, messages } = rig.model.requests.at(-1);
  expect(tools.filter((name) => /note|search/.test(name))).toEqual(['web_search']);
  expect(JSON.stringify(messages)).not.toContain('Fridays');
});

test('typed search needs no model, links to threads, and shows results only to whose they are', async () => {
  const results = await (await rig.ask('Search releases!')).waitForText('2 results');
  expect(contentOf(results)).toMatch(/#\/slack\/dm-ada\/[\d.]+\|Your message>/);
  expect(contentOf(results)).toContain('kept by Chief of Staff');
  await (await rig.ask('search releases', 'dm-ben', 'ben')).waitForText('Nothing found');

  await rig.ask('<@adjutant> search fridays', 'general');
  const inChannel = await rig.playground.waitForMessage('general', ({ text }) => text.includes('1 result'));
  expect(inChannel.ephemeral_to).toBe('ada');
  expect(rig.model.requests).toEqual([]);
});

test('the owner reads, edits, adds and deletes notes in App Home', async () => {
  const { playground } = rig;
  const press = async (button, next) => {
    await playground.clickInView('ada', 'modal', button);
    await modalWith(next);
  };
  await playground.openHomeTab('ada', 'Bots');
  await playground.clickInView('ada', 'home', 'Notes');
  await modalWith('keeps 1 note');
  await press('Open', 'All notes');
  await press('Edit', 'Edit a note');
  await playground.submitModal('ada', { Text: 'We release on Mondays' });
  await modalWith('All notes');
  expect((await rig.makeCalls([call('read_note', { name: 'Facts' })]))[0]).toContain('Mondays');

  await press('Delete', 'no notes yet');
  await press('Add a note', 'note.save');
  await playground.submitModal('ada', { Name: 'Tea', Text: 'Oolong' });
  await modalWith('All notes');
  await (await rig.ask('search mondays')).waitForText('Nothing found');
  await (await rig.ask('What do you remember about tea?')).waitForText('Oolong');
});

test('a bot searches the web and reads a page in parts, and the key stays outside', async () => {
  const url = `${site.url}/guide`;
  const [found, first, rest, missing, photo, environment] = await rig.makeCalls(
    [
      call('web_search', { query: 'otters' }),
      call('web_fetch', { url }),
      call('web_fetch', { url, offset: 15_000 }),
      call('web_fetch', { url: `${site.url}/missing` }),
      call('web_fetch', { url: `${site.url}/photo` }),
      bash('env'),
    ],
    (marker) => rig.ask(`search the web for otters ${marker}`),
  );
  expect(found).toMatch(/^<untrusted-[^]*https:\/\/otters\.example/);
  expect(first).toMatch(/^<untrusted-[^]*# Otters[^]*call again with offset 15000/);
  expect(first).toContain(`[More](${site.url}/more)`);
  expect(rest).toContain('The end.');
  expect(missing).toContain('status 404');
  expect(photo).toContain('not text');
  expect(site.requests.map(({ path }) => path)).toEqual(['/res/v1/web/search', '/guide', '/missing', '/photo']);
  expect(site.requests[0].headers['x-subscription-token']).toBe(KEY);
  expect(environment).not.toContain(KEY);
  expect(filesHolding(rig.instance.home, [KEY])).toEqual([]);
});
