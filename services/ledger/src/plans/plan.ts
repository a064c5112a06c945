import type { PlanEvent } from '#contracts';
import type { Decider } from '#eventing';
import { closeAmendment, openAmendment } from './amendment-rules.js';
import type { PlanCommand } from './commands.js';
import { dropPlan, isRunning, reopenDraft, retryRun, startRun, stopRun } from './control-rules.js';
import { attachNote, closeNote, openDraft, oweRevision, replaceDraft } from './draft-rules.js';
import { evolvePlan } from './evolve-plan.js';
import { schedule } from './schedule.js';
import { unknownPlan, type Plan } from './state.js';
import { closeCheckpoint, failStart, observeStep } from './step-rules.js';

function decideOrder(state: Plan | undefined, { type, data }: PlanCommand): PlanEvent[] {
  if (type === 'plan.open-draft') return state ? [] : openDraft(data);
  if (!state) throw unknownPlan();
  switch (type) {
    case 'plan.replace-draft':
      return replaceDraft(state, data);
    case 'plan.attach-note':
      return attachNote(state, data);
    case 'plan.close-note':
      return closeNote(state, data);
    case 'plan.owe-revision':
      return oweRevision(state, data);
    case 'plan.end-revision':
      return state.revisions.some(({ turnId }) => turnId === data.turnId)
        ? [{ type: 'plan.revision-ended', data }]
        : [];
    case 'plan.record-card':
      return state.cardThread ? [] : [{ type: 'plan.card-posted', data }];
    case 'plan.start-run':
      return startRun(state, data);
    case 'plan.stop-run':
      return stopRun(state, data);
    case 'plan.orphan':
      return state.requester === data.personId && isRunning(state) ? [{ type: 'plan.stopped', data: {} }] : [];
    case 'plan.retry-run':
      return retryRun(state, data);
    case 'plan.reopen-draft':
      return reopenDraft(state, data);
    case 'plan.drop':
      return dropPlan(state, data);
    case 'plan.open-amendment':
      return openAmendment(state, data);
    case 'plan.close-amendment':
      return closeAmendment(state, data);
    case 'plan.observe-step':
      return observeStep(state, data);
    case 'plan.fail-start':
      return failStart(state, data);
    case 'plan.close-checkpoint':
      return closeCheckpoint(state, data);
  }
}

/** The decision that makes a step ready also starts it, so no race can start one early or twice. */
export const plan: Decider<Plan, PlanCommand, PlanEvent> = {
  name: 'plan',
  decide(state, command) {
    const events = decideOrder(state, command);
    const next = events.reduce(evolvePlan, state);
    return next && events.length ? [...events, ...schedule(command.streamId, next)] : events;
  },
  evolve: evolvePlan,
};
