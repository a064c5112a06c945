import { expect, test } from '@jest/globals';
import { ENTRIES_A_PAGE, historyCard } from '../cards/history.js';
import { LIMITS } from '../cards/limits.js';
import { sampleHistory } from '../cards/sample-history.js';
import { commandIn } from '../commands/command-in.js';
import { taskNamedIn, WHY_WORDS } from './why-words.js';

function read(text) {
  const typed = commandIn([WHY_WORDS], { text, attachments: [] }, { direct: false, appUser: 'app' });
  return typed && taskNamedIn(typed.argument);
}

test.each([
  ...['why #3', 'WHY #3?!', 'Why#3', 'why, # 3…', '<@app> why (#3)', '*why* `#3`', '“Why #3?”', 'why? #3'],
  ...['why task 3', 'Why task #3.', 'why task#3', 'why\u00a0#03\n'],
])('%j asks about task 3', (text) => expect(read(text)).toEqual({ number: 3 }));

test.each([
  ['why shop#3', 'shop'],
  ['Why: `Acme/shop#3`?', 'Acme/shop'],
  ['why tasks#3', 'tasks'],
  ['why <http://shop.io#3|shop.io#3>', 'shop.io'],
])('%j names the project %s', (text, project) => expect(read(text)).toEqual({ project, number: 3 }));

test.each(['why', 'why?', 'why 3?', 'why not #3', 'why #3 failed', 'why #', 'why #3 #4', 'why #99999999999'])(
  '%j is for an agent',
  (text) => expect(read(text)).toBeUndefined(),
);

test('a page of the longest entries fits one message and pings nobody', () => {
  const entries = Array.from({ length: ENTRIES_A_PAGE }, (_, day) => ({
    ...sampleHistory.entries[0],
    at: new Date(Date.UTC(2026, 0, day)).toISOString(),
    text: '<!channel> '.repeat(100),
  }));
  for (const { blocks } of historyCard({ ...sampleHistory, entries })) {
    const words = [...JSON.stringify(blocks).matchAll(/"text":"(.*?)"/g)].map(([, text]) => text).join('');
    expect(words.length).toBeLessThan(LIMITS.blocksText);
    expect(words).not.toContain('<!channel');
  }
});
