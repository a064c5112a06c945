import { LessThanOrEqual, MoreThan } from 'typeorm';
import { ExpireApproval, ListUncollected, ParkApproval, RemindApprover } from '#contracts';
import { reactor, timer } from '#eventing';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';

export const parkCardsOfEndedTurns = reactor('park-cards-of-ended-turns', {
  'lane.turn-ended': async ({ data: { turn } }, { send }) =>
    (await send(new ListUncollected({ turnId: turn.id }))).map((id) => new ParkApproval(id, {})),
});

export const parkAndExpireWhenDue = timer('park-and-expire-cards', 1000, async (now, { get }) => {
  const rows = await get(ApprovalRows).current();
  const [unparked, unanswered, forgotten] = await Promise.all([
    rows.findBy(ApprovalRow, { parkAt: LessThanOrEqual(now) }),
    rows.findBy(ApprovalRow, { expiresAt: LessThanOrEqual(now) }),
    rows.findBy(ApprovalRow, { remindAt: LessThanOrEqual(now), expiresAt: MoreThan(now) }),
  ]);
  return [
    ...unparked.map(({ id }) => new ParkApproval(id, {})),
    ...unanswered.map(({ id }) => new ExpireApproval(id, {})),
    ...forgotten.map(({ id }) => new RemindApprover(id, {})),
  ];
});
