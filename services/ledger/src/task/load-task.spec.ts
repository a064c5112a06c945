import { expect, test } from '@jest/globals';
import { lookAtPullRequest } from './load-task.js';

test('GitHub is not asked for a head while a push is landing, since its answer could be overtaken unnoticed', async () => {
  const landing = { number: 1, pullRequest: { number: 2 }, landingsBegun: 1, openLandings: ['push'] };
  await expect(lookAtPullRequest(landing, {})).rejects.toMatchObject({ code: 'landing-open' });
});
