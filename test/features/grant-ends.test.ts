import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddMember, AnswerApproval, DispatchJob, FindApproval, jobTurn, NameDeputy, ReassignTask } from '#contracts';
import { RegisterPerson, RemoveDeputy, RemoveMember, RevokeGrant, SignIn } from '#contracts';
import { GRANT_ENDED } from '../../services/approvals/src/task-grant/rules.js';
import { startGitGateway } from '../support/git-gateway.js';
import { until } from '../support/until.js';

let world;
beforeAll(async () => {
  world = await startGitGateway();
  await world.send(new RegisterPerson('ben', { name: 'Ben' }));
  await world.send(new SignIn('ben', { github: { login: 'ben', id: 1002 } }));
  await world.send(new AddMember('acme', { personId: 'ben', by: 'ada' }));
  await world.github.control('/commits', {
    ...{ user: 'ada', repo: 'acme/shop', branch: 'main' },
    ...{ path: 'adjutant.project.yaml', content: 'workers: { max: 9 }' },
  });
});
afterAll(() => world?.stop());

const find = ({ id }) => world.send(new FindApproval({ id }));
const headOf = async ({ branch }) => (await world.onGitHub()).branches[branch];
const endOf = (card) => until('the grant to end', async () => (await find(card)).grant.ended);

/** A working engineer whose first push has landed, approved for the whole task by `by`. */
async function granted(by = 'ada') {
  const { task, reload } = await world.startJob();
  await world.send(new DispatchJob({ taskId: task.id, jobId: randomUUID(), kind: 'engineer', requester: 'ada' }));
  const job = await until('the job to work', async () => (await reload()).jobs.find((one) => one.status === 'working'));
  const clone = await world.clone(await world.startTurn(jobTurn(task, job, job.runIds.at(-1))));
  const push = async () => {
    await clone.commit();
    return clone.tryGit('push', 'origin', `HEAD:refs/heads/${task.branch}`);
  };
  const pushing = push();
  const card = await world.pendingCard(clone.turn);
  await world.send(new AnswerApproval(card.id, { verdict: 'granted', by, forTask: true }));
  expect((await pushing).ok).toBe(true);
  return { task, card, push, turn: clone.turn };
}

/** Has a covered push meet an outage of GitHub, does `meanwhile`, and gives what became of it. */
async function coveredDuringOutage({ task, push, turn }, meanwhile) {
  const before = await headOf(task);
  await world.github.control('/faults', { fault: 500, method: 'POST', path: '/git-receive-pack', count: 1000 });
  const pushing = push();
  await until('an attempt', async () => (await world.github.control('/log')).faults[0].count < 1000);
  const [covered] = await world.cardsOf(turn);
  expect(covered).toMatchObject({ status: 'granted', underGrant: expect.anything() });
  await meanwhile();
  const { result } = await world.closed(covered);
  await world.github.control('/faults/clear', {});
  expect([(await pushing).ok, await headOf(task)]).toEqual([false, before]);
  return result;
}

test('a covered push that an outage delays is not sent once its grant is revoked', async () => {
  const work = await granted();
  const revoke = () => world.send(new RevokeGrant({ cardId: work.card.id, by: 'ada' }));
  expect(await coveredDuringOutage(work, revoke)).toEqual({ succeeded: false, summary: GRANT_ENDED });
});

test("nor once the grant's giver is no deputy", async () => {
  const ben = { personId: 'ben', by: 'ada' };
  await world.send(new NameDeputy('acme', ben));
  const work = await granted('ben');
  const result = await coveredDuringOutage(work, () => world.send(new RemoveDeputy('acme', ben)));
  expect(result).toEqual({ succeeded: false, summary: GRANT_ENDED });
});

test('a grant ends when its task is reassigned, even if it is handed straight back', async () => {
  const { task, card } = await granted();
  for (const to of ['ben', 'ada']) await world.send(new ReassignTask({ taskId: task.id, to, by: 'ada' }));
  expect(await endOf(card)).toEqual({ why: 'changed-hands' });
});

test("a member's removal ends the grants that they gave, and no other", async () => {
  await world.send(new NameDeputy('acme', { personId: 'ben', by: 'ada' }));
  const [his, hers] = [await granted('ben'), await granted()];
  await world.send(new RemoveMember('acme', { personId: 'ben', by: 'ada' }));
  expect(await endOf(his.card)).toEqual({ why: 'member-left' });
  expect((await hers.push()).ok).toBe(true);
});
