import type { Demo } from '../demos.js';

const REMEMBER = /^\W*remember that (.+)/im;
const RECALL = /^\W*what do you remember about ([^?\n]+)/im;
const READ = /^\W*read the page .*?(https?:\/\/[^\s)>|]+)/im;

const unfenced = (result: string): string => result.replace(/<\/?untrusted-[^>]*>/g, '').trim();
const ONLY_IN_A_DM = {
  text: 'Others can read this thread, so I have no notes here. Send me that in a direct message.',
};

export const rememberDemo: Demo = {
  example: 'Remember that we release on Tuesdays',
  asked: REMEMBER,
  play({ prompt, tools, results: [result] }) {
    if (!tools.includes('append_to_note')) return ONLY_IN_A_DM;
    if (result === undefined)
      return { tool: 'append_to_note', input: { name: 'Facts', text: `- ${REMEMBER.exec(prompt)?.[1]}` } };
    return {
      text: result === 'Added.' ? 'I added that to my note **Facts**. My notes are in App Home, under Bots.' : result,
    };
  },
};

export const recallDemo: Demo = {
  example: 'What do you remember about releases?',
  asked: RECALL,
  play({ prompt, tools, results: [hits, note] }) {
    if (!tools.includes('search')) return ONLY_IN_A_DM;
    if (hits === undefined) return { tool: 'search', input: { words: RECALL.exec(prompt)?.[1], kind: 'note' } };
    const id = /"id":"(\w+)"/.exec(hits)?.[1];
    if (!id) return { text: 'My notes say nothing about that.' };
    if (note === undefined) return { tool: 'read_search_hit', input: { kind: 'note', id } };
    return { text: `My notes say:\n\n${unfenced(note).replace(/^.*\n/, '')}` };
  },
};

export const readPageDemo: Demo = {
  example: 'Read the page https://example.com',
  asked: READ,
  play: ({ prompt, results: [page] }) =>
    page === undefined
      ? { tool: 'web_fetch', input: { url: READ.exec(prompt)?.[1] } }
      : { text: unfenced(page).slice(0, 1000) },
};
