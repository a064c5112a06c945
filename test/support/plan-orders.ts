import { ObserveStep, shortSha } from '#contracts';
import { OpenAmendment, OpenDraft } from '../../services/ledger/src/plans/commands.js';
import { shaOf } from './examples.js';

export const PLAN = 'p1';

/** `aStep('c', 'a b')` depends on a and b. */
export const aStep = (id, after = '', fields = {}) => ({
  ...{ id, kind: 'work', title: `Step ${id}`, words: `shop.${id}`, needs: [], produces: [] },
  depends_on: after.split(' ').filter(Boolean),
  ...fields,
});
export const aCheckpoint = (id, after = '') => aStep(id, after, { kind: 'checkpoint' });

export const drafting = (steps, fields = {}) =>
  new OpenDraft(PLAN, {
    ...{ projectId: 'shop', requester: 'ada', conversationId: 'c1', source: 'coordinator' },
    ...{ number: 3, title: 'Checkout', steps, ...fields },
  });

export const proposing = (amendmentId, changes, fields = {}) =>
  new OpenAmendment(PLAN, { amendmentId, proposer: { kind: 'coordinator' }, reason: 'shop.why', changes, ...fields });

/** `digit` makes the commit that its task ended on. */
export function observing(stepId, status, digit?, attempt = 1) {
  const sha = digit && shaOf(digit);
  const commit = sha && { sha, branch: `adjutant/${shortSha(sha)}`, pullRequest: 1, verified: true };
  return new ObserveStep(PLAN, { stepId, attempt, status, commit });
}
