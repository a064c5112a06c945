import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AnswerApproval, ExportApprovals, FindApproval, ListPendingApprovals, RequestApproval } from '#contracts';
import { EventingAdmin } from '#eventing';
import { aPush, aTurn } from '../../../test/support/examples.js';
import { startServers } from '../../../test/support/servers.js';
import { runServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/until.js';
import { ApprovalsModule } from './index.js';

let servers, app;
beforeAll(async () => {
  servers = await startServers();
  app = await runServices(servers, { approvals: ApprovalsModule });
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

const PAST = '2020-01-01T00:00:00.000Z';
const FUTURE = '2999-01-01T00:00:00.000Z';
const request = (id, fields = {}) =>
  app.send(new RequestApproval(id, { turn: aTurn(), action: aPush(), parkAt: FUTURE, expiresAt: FUTURE, ...fields }));

test('of racing answers exactly one counts', async () => {
  await request('race');
  const answers = await Promise.allSettled(
    ['granted', 'denied', 'granted', 'denied'].map((verdict) =>
      app.send(new AnswerApproval('race', { verdict, by: 'ada' })),
    ),
  );
  expect(answers.filter((answer) => answer.value?.events.length)).toHaveLength(1);
  expect(answers.filter((answer) => answer.reason?.code === 'already-answered')).toHaveLength(2);
});

test('a card nobody answers is parked, expires, and tells its agent so', async () => {
  await request('lapsed', { parkAt: PAST, expiresAt: PAST });
  const lapsed = await until('the card to close', async () => {
    const found = await app.send(new FindApproval({ id: 'lapsed' }));
    return found.closed && found;
  });
  expect(lapsed).toMatchObject({ status: 'expired', closed: 'turn', outcome: expect.stringContaining('expired') });
});

test('text that PostgreSQL cannot hold does not stop the projection', async () => {
  const commits = [{ sha: 'a'.repeat(40), subject: 'nul \0 and half \ud83d' }];
  await request('odd', { turn: aTurn({ requester: 'ben' }), action: aPush({ commits }) });
  const [pending] = await app.send(new ListPendingApprovals({ approver: 'ben' }));
  expect(pending.action.commits[0].subject).toBe('nul \uFFFD and half \uFFFD');
});

test('the export pages in order, and is the same after a rebuild', async () => {
  const ids = Array.from({ length: 25 }, (_, index) => `page-${index}`);
  for (const id of ids) await request(id);
  const exported = async (after = 0) => {
    const { rows, next } = await app.send(new ExportApprovals({ after }));
    return next ? [...rows, ...(await exported(next))] : rows;
  };
  const before = await exported();
  expect(before.slice(-25).map(({ id }) => id)).toEqual(ids);
  await app.get(EventingAdmin).rebuild();
  expect(await exported()).toEqual(before);
  expect(await app.get(EventingAdmin).lag()).toBe(0);
});
