import { expect, test } from '@jest/globals';
import { readProjectFile } from './project-file.js';

test('a reading that ends after its project was deleted and purged is not kept', async () => {
  const stored = [];
  const context = {
    send: async () => btoa('commands: { test: npm test }'),
    texts: { put: async (_owner, _id, text) => (stored.push(text), 'shop.text'), purge: async () => stored.splice(0) },
    store: { load: async () => ({ deletedBy: 'ada' }), run: async () => {} },
  };
  await expect(readProjectFile({ id: 'shop', repo: 'acme/shop' }, context)).rejects.toMatchObject({
    code: 'unknown-project',
  });
  expect(stored).toEqual([]);
});
