import { expect, test } from '@jest/globals';
import { aTurn } from '../../../../test/support/examples.js';
import { metered, usageRecorded } from './meter.js';

const events = (...parts) =>
  parts.map((part) => `event: x\r\ndata: ${typeof part === 'string' ? part : JSON.stringify(part)}\r\n\r\n`).join('');

async function* inPieces(answer, size, failure?) {
  const bytes = Buffer.from(answer);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  if (failure) throw failure;
}

async function measure(answer, { size = 7, failure = undefined } = {}) {
  const [turn, sent, passed] = [aTurn(), [], []];
  const send = async (message) => void sent.push(message);
  try {
    for await (const chunk of metered(turn, { send }, inPieces(answer, size, failure), 400)) passed.push(chunk);
  } catch (error) {
    expect(error).toBe(failure);
  }
  await usageRecorded(turn);
  expect(Buffer.concat(passed).toString()).toBe(answer);
  expect(sent.map(({ type }) => type)).toEqual(['usage.count-call', 'usage.end-call']);
  const { tokens, estimated } = sent[1].data;
  return { ...tokens, estimated };
}

const chat = { prompt_tokens: 50, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 30 } };
const responses = { input_tokens: 50, output_tokens: 7, input_tokens_details: { cached_tokens: 30 } };
const anthropic = { input_tokens: 15, cache_creation_input_tokens: 5, cache_read_input_tokens: 30, output_tokens: 7 };
const words = { choices: [{ delta: { content: 'Héllo, wörld' } }], usage: null };
const opening = { type: 'message_start', message: { usage: { ...anthropic, output_tokens: 1 } } };
const block = { type: 'content_block_delta', delta: { type: 'text_delta', text: 'x'.repeat(40) } };

test.each([
  ['Chat Completions, streamed', events(words, { choices: [], usage: chat }, '[DONE]')],
  ['Chat Completions', JSON.stringify({ choices: [{ message: { content: 'Hi' } }], usage: chat }, null, 2)],
  [
    'Responses, streamed',
    events(
      { type: 'response.created', response: { usage: null } },
      { type: 'response.output_text.delta', delta: 'Hi' },
      { type: 'response.completed', response: { usage: responses } },
    ),
  ],
  ['Responses', JSON.stringify({ output: [], usage: responses })],
  [
    'Anthropic, streamed',
    events(opening, block, { type: 'message_delta', usage: { output_tokens: 7, input_tokens: null } }),
  ],
  ['Anthropic', ` \n${JSON.stringify({ type: 'message', content: [], usage: anthropic })}`],
])('%s is measured as stated, wherever its bytes are cut', async (_name, answer) => {
  for (const size of [1, 7, 10_000]) {
    expect(await measure(answer, { size })).toEqual({ input: 50, output: 7, cached: 30, estimated: false });
  }
});

test.each([
  ['no usage', events(words, '[DONE]')],
  ['zeros', events({ ...words, usage: { prompt_tokens: 0, completion_tokens: 0 } }, '[DONE]')],
  ['nonsense', events({ ...words, usage: { prompt_tokens: -5, completion_tokens: 'many' } }, '[DONE]')],
  ['half of some JSON', '{"choices":['],
])('an answer with %s is estimated', async (_name, answer) =>
  expect(await measure(answer)).toEqual({ input: 100, output: 3, cached: 0, estimated: true }),
);

test('a model cannot state its own usage', async () => {
  const content = `\n\n${events({ usage: { prompt_tokens: 1, completion_tokens: 1 } })}`;
  expect(await measure(events({ choices: [{ delta: { content } }] }))).toMatchObject({ input: 100, estimated: true });
});

test('an answer that is cut short keeps what it had stated', async () =>
  expect(await measure(events(opening, block), { failure: new Error('reset') })).toEqual({
    input: 50,
    output: 10,
    cached: 30,
    estimated: true,
  }));

test('hanging up after the last part leaves the count exact', async () => {
  const answer = events({ choices: [], usage: chat }, '[DONE]');
  expect(await measure(answer, { failure: new Error('aborted') })).toMatchObject({ estimated: false });
});

test('the answer flows while the log does not answer', async () => {
  const passed = [];
  for await (const chunk of metered(aTurn(), { send: () => new Promise(() => {}) }, inPieces('data: x', 1))) {
    passed.push(chunk);
  }
  expect(passed).toHaveLength(7);
});
