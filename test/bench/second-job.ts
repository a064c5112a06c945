import assert from 'node:assert/strict';
import type { Instance } from '../support/instance.js';
import { FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { playScript, type Script } from '../support/model.js';
import { startAdjutant, untilQuiet, withCleanUp } from './contenders.js';
import { figure } from './figures.js';
import { now } from './stopwatch.js';

const SETUP_SECONDS = 20;

const PROJECT_FILE = {
  path: 'adjutant.project.yaml',
  content: `commands: { setup: node scripts/setup.js && sleep ${SETUP_SECONDS} }`,
};

/** Unsets what other tests set. */
const AS_SHIPPED = { ADJUTANT_PREPARE_SECONDS: '' };

/** Times each job as the model sees it: from its own order to dispatch, to the engineer's first request. */
function timingJobs(times: number[]): Script {
  let dispatched: number | undefined;
  return (request) => {
    if (dispatched && request.tools.includes('create_pull_request')) {
      times.push(now() - dispatched);
      dispatched = undefined;
    }
    const answer = playScript(request);
    if ('tool' in answer && answer.tool === 'dispatch_worker') dispatched = now();
    return answer;
  };
}

async function runUntilItsPush(instance: Instance) {
  const thread = await ThreadView.start(instance, FOOTER_REQUEST);
  await thread.answerNextCard('Decline');
  await thread.waitForStage('Needs your input');
  await untilQuiet(instance);
}

export const measureSecondJob = () =>
  withCleanUp(async (defer) => {
    const times: number[] = [];
    const { instance, slack } = await startAdjutant(defer, AS_SHIPPED, timingJobs(times));
    await slack.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', ...PROJECT_FILE });
    await runUntilItsPush(instance);
    await runUntilItsPush(instance);
    assert.equal(times.length, 2, `${times.length} jobs were timed, not two`);
    assert.ok(times[0] >= SETUP_SECONDS * 1000, `The first job took ${times[0]} ms, so it did not run the set-up`);
    return { secondJob: figure(times[1], times[0]) };
  });
