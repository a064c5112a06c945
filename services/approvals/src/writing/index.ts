import type { Provider } from '@nestjs/common';
import { JsonContains } from 'typeorm';
import { ALL_REPOS, DeferApproval, PauseWriting, ReadWriting, ReleaseApproval, ResumeWriting } from '#contracts';
import { handler, handlersFor, reactor } from '#eventing';
import { approval } from '../approval.js';
import { ApprovalRow, ApprovalRows } from '../approval.rows.js';
import { writing } from './writing.js';

const releaseWhenResumed = reactor('release-approvals-when-resumed', {
  'writing.resumed': async (_event, { get }) => {
    const rows = await get(ApprovalRows).current();
    const where = { state: JsonContains({ deferred: true }) };
    const waiting = await rows.find(ApprovalRow, { where, order: { sequence: 'ASC' } });
    return waiting.map(({ id }) => new ReleaseApproval(id, {}));
  },

  // Writing may have resumed between the gateway's look at the switch and this event.
  'approval.deferred': async ({ streamId }, { store }) =>
    (await store.load(writing, ALL_REPOS))?.paused ? [] : [new ReleaseApproval(streamId, {})],
});

export const writingProviders: Provider[] = [
  ...handlersFor(writing, [PauseWriting, ResumeWriting]),
  ...handlersFor(approval, [DeferApproval, ReleaseApproval]),
  handler(ReadWriting, (_query, { store }) => store.load(writing, ALL_REPOS)),
  releaseWhenResumed,
];
