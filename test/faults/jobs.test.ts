import { describe, expect, test } from '@jest/globals';
import { branchOn, exportOf, FOOTER_REQUEST, isTaskCard } from '../support/job.js';
import { playScript } from '../support/model.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

describe('a job whose cards park at once', () => {
  const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });
  const isCoordinator = ({ tools }) => tools.includes('dispatch_worker');
  const taskOn = async (branch) => (await exportOf(rig.instance)).tasks.find((task) => task.branch === branch);

  test('parks for its cards across kill -9, and a push after the pass makes done refused', async () => {
    const { instance, model, playground } = rig;
    const refusals = [];
    model.script = async (request) => {
      const next = playScript(request);
      if (next.input?.status === 'done' && !refusals.length) {
        const commit = { user: 'ben', repo: 'acme/shop', branch, path: 'NOTES.md', content: 'From outside' };
        await playground.post('/github/commits', commit);
      }
      if (isCoordinator(request) && request.results.at(-1)?.includes('is not done')) {
        refusals.push(request.results.at(-1));
        return { tool: 'dispatch_verifier', input: { task: JSON.parse(request.results[0]).task } };
      }
      return request.results.length > 2 && isCoordinator(request) ? { text: 'Verifying again.' } : next;
    };

    const thread = await rig.ask(FOOTER_REQUEST);
    const push = await thread.nextCard();
    const branch = branchOn(push);
    await until('the job to park', async () => (await taskOn(branch)).jobs[0].status === 'waiting');
    expect(model.requests.some(({ prompt }) => prompt.includes('ended'))).toBe(false);

    await instance.killAndAwaitRestart('services');
    await playground.click('ada', push, 'Approve');
    await thread.answerNextCard();
    await thread.waitForText('Verifying again.');
    await thread.waitForText('the verifier passed its head');

    const head = (await playground.repo()).branches[branch];
    expect(refusals).toEqual([expect.stringContaining(`but the head is ${head.slice(0, 7)}. Verify it again.`)]);
    expect(await taskOn(branch)).toMatchObject({
      status: 'done',
      verdict: { sha: head },
      jobs: [{ kind: 'engineer' }, { kind: 'verifier' }, { kind: 'verifier', sha: head }],
    });
    const firstCalls = model.requests.filter(({ results }) => !results.length).map(({ prompt }) => prompt);
    expect(firstCalls.filter((prompt) => /Your push .* was approved/.test(prompt))).toHaveLength(1);
    expect(firstCalls.filter((prompt) => /The engineer on task #\d+ ended/.test(prompt))).toHaveLength(1);
  });
});

describe('a job whose git waits', () => {
  const rig = useScripted();
  const pushesTo = async (branch) =>
    (await rig.playground.get('/github/log')).pushes.filter((push) => JSON.stringify(push).includes(branch));

  test('kill -9 of the services while git waits for its card, then Approve, lands the push once', async () => {
    const { instance, playground } = rig;
    const thread = await rig.ask(FOOTER_REQUEST);
    const push = await thread.nextCard();
    await instance.killAndAwaitRestart('services');
    await playground.click('ada', push, 'Approve');
    await thread.answerNextCard();
    await thread.waitForStage('Done');
    await thread.waitForText('the verifier passed its head');

    expect(await pushesTo(branchOn(push))).toHaveLength(1);
    expect((await playground.repo()).pulls.filter(({ head }) => head === branchOn(push))).toHaveLength(1);
    expect((await thread.replies()).filter(isTaskCard)).toHaveLength(1);
  });
});
