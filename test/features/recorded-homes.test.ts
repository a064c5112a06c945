import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { RECORDED } from '../recorded/folder.js';
import { Instance } from '../support/instance.js';
import { branchOn, exportOf, ThreadView } from '../support/job.js';

const homes = readdirSync(RECORDED).filter((name) => name.endsWith('.tar'));

test.each(homes)('the home recorded in %s opens whole, and its waiting push goes on to Done', async (name) => {
  const { waiting, exported } = JSON.parse(readFileSync(join(RECORDED, name.replace(/tar$/, 'json')), 'utf8'));
  const instance = await Instance.create({ env: { ADJUTANT_TIME_ZONE: 'UTC' } });
  try {
    await instance.cli('restore', join(RECORDED, name));
    await instance.cli('verify');
    expect(await exportOf(instance)).toMatchObject(exported);

    await instance.start();
    const thread = new ThreadView(instance, 'dm-ada', waiting);
    await thread.playground.waitForApp();
    const branch = branchOn(await thread.answerNextCard());
    await thread.answerNextCard();
    await thread.waitForStage('Done');
    const { branches, pulls } = await thread.playground.repo();
    expect(pulls).toContainEqual(expect.objectContaining({ draft: true, head: branch, sha: branches[branch] }));
  } finally {
    await instance.remove();
  }
});
