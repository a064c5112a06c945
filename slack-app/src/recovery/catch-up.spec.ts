import { expect, test } from '@jest/globals';
import { Bookmarks } from '../threads/bookmarks.js';
import { catchUp } from './catch-up.js';
import { Intake } from '../inbox/intake.js';
import { Whispers } from '../inbox/whispers.js';
import { Slack } from '../slack/slack.js';

const ago = (minutes) => (Date.now() / 1000 - minutes * 60).toFixed(6);
const said = (text, minutes, fields = {}) => ({ user: 'ada', text, ts: ago(minutes), ...fields });

/** Catches up on one channel, and gives what was taken in and what was told. */
async function recover(minutes, { top = [], replies = [], bookmarks = [] }) {
  const [stored, told] = [[], []];
  const client = {
    users: { conversations: async () => ({ channels: [{ id: 'C1' }] }) },
    conversations: { history: async () => ({ messages: top }), replies: async () => ({ messages: replies }) },
  };
  const parts = new Map([
    [Slack, { call: (request) => request(client), identity: async () => ({ user_id: 'app' }) }],
    [Bookmarks, { all: async () => bookmarks }],
    [Intake, { store: async ({ event }) => stored.push(event.text) }],
    [Whispers, { sendOnce: async (_id, _message, words) => told.push(words) }],
  ]);
  await catchUp(Date.now() - minutes * 60_000, { get: (token) => parts.get(token) });
  return { stored, told };
}

test('only what is new, unanswered and for the app is taken in, oldest first', async () => {
  const top = [
    said('<@app> edited since', 1, { edited: { ts: ago(0) } }),
    said('lunch?', 2),
    said('<@app> answered', 3, { reactions: [{ name: 'eyes', users: ['app'] }] }),
    said('<@app> only watched', 4, { reactions: [{ name: 'eyes', users: ['ben'] }] }),
    said('<@app> malformed', 5, { user: undefined }),
    said('<@app> before the gap', 20),
  ];
  expect((await recover(10, { top })).stored).toEqual(['<@app> only watched', '<@app> edited since']);
});

test('a request from over a day ago is not run, and its author is told', async () => {
  expect(await recover(3000, { top: [said('<@app> deploy', 2000)] })).toEqual({
    stored: [],
    told: [expect.stringContaining('over a day ago')],
  });
});

test("a thread that has scrolled away is read too, from the app's first message in it", async () => {
  const [thread_ts, first] = [ago(9000), ago(5)];
  const bookmarks = [{ thread: { channel: 'C1', ts: thread_ts }, first, delivered: [first] }];
  const replies = [said('too early', 6, { thread_ts }), said('go on', 4, { thread_ts })];
  expect((await recover(10, { replies, bookmarks })).stored).toEqual(['go on']);
});
