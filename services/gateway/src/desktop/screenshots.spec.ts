import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { MAX_SCREENSHOT_BYTES } from '#worker-protocol';
import { Screenshots } from './screenshots.js';

const PNG = Buffer.from('89504e470d0a1a0a', 'hex');

async function take(...pieces) {
  const stored = [];
  const answer = ({ id }) =>
    pieces.forEach(({ bytes = Buffer.alloc(0), ...piece }) =>
      screenshots.receive({ id, data: bytes.toString('base64'), ...piece }),
    );
  const screenshots = new Screenshots(answer, { put: async (_name, bytes) => void stored.push(await buffer(bytes)) });
  return { end: (await screenshots.take({ blob: 'b', driving: false })).end, stored };
}

test('joins the pieces that it asked for', async () => {
  const outcome = await take({ bytes: PNG }, { id: 'other', bytes: PNG }, { bytes: Buffer.from('x'), end: 'taken' });
  expect(outcome).toEqual({ end: 'taken', stored: [Buffer.concat([PNG, Buffer.from('x')])] });
});

test('stores nothing that is no PNG, too large or withheld', async () => {
  const failed = { end: 'failed', stored: [] };
  expect(await take({ bytes: Buffer.from('<html>'), end: 'taken' })).toEqual(failed);
  expect(await take({ bytes: PNG }, { bytes: Buffer.alloc(MAX_SCREENSHOT_BYTES) })).toEqual(failed);
  expect(await take({ bytes: PNG }, ...Array(200).fill({}), { end: 'taken' })).toEqual(failed);
  expect(await take({ end: 'driven' })).toEqual({ end: 'driven', stored: [] });
});
