import { expect, test } from '@jest/globals';
import { denialIn } from './answers.js';

test.each([{ error: { message: 'no model for sk-1' } }, { error: 'no model for sk-1' }])(
  'the cause in %j goes on, without the key',
  async (body) =>
    expect(await denialIn(Response.json(body, { status: 400 }), 'sk-1')).toMatchObject({
      status: 400,
      message: 'no model for [model key]',
    }),
);
