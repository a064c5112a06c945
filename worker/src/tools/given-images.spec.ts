import { expect, test } from '@jest/globals';
import { withGivenImages } from './given-images.js';

const gif = Buffer.from('GIF89a and so on');
const result = { ok: true, text: 'Two', imageData: [btoa('<svg/>'), gif.toString('base64')] };

test('an image goes by its bytes, and the model hears of one that it does not get', () =>
  expect(withGivenImages(result, false)).toEqual({
    ok: true,
    text: 'Two\nImage 1 could not be read, and is left out.',
    images: [{ mimeType: 'image/gif', bytes: gif }],
  }));

test('a model that cannot see gets none', () =>
  expect(withGivenImages(result, true)).toEqual({ ok: true, text: expect.stringContaining('cannot see images') }));
