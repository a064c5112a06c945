import type { Recorded } from '#eventing';
import { reactedTo } from './story.js';

/** News whose consequences the same command stores after it. */
const LEADS = new Set(['task.readiness-changed', 'task.pull-request-ended', 'task.sent-back', 'task.halted']);

/** Any other event of a card follows from the card's last. */
const FROM_ELSEWHERE = new Set(['approval.requested', 'approval.grant-ended', 'approval.withdrawn']);

/** For each event that is told, the nearest told one that led to it. The links between are followed, and left out. */
export function causesAmong(events: Recorded[], isTold: (event: Recorded) => boolean): Map<Recorded, Recorded> {
  const causes = new Map<Recorded, Recorded>();
  /** By an event's id, or a name for it: the event itself if it is told, or else what led to it. */
  const stands = new Map<string, Recorded | undefined>();
  let lastTold: Recorded | undefined;
  let lead: Recorded | undefined;

  function causeOf(event: Recorded): Recorded | undefined {
    if (lead?.sequence === event.sequence) return lead;
    if (event.type === 'approval.answered' && event.data.underGrant) {
      return stands.get(`answer ${event.data.underGrant.id}`);
    }
    if (event.type === 'lane.turn-ended') return stands.get(`turn ${event.data.turn.id}`);
    if (event.type === 'task.run-started') return stands.get(`run ${event.data.runId}`);
    if (event.type.startsWith('approval.') && !FROM_ELSEWHERE.has(event.type)) {
      return stands.get(`card ${event.streamId}`);
    }
    const trigger = reactedTo(event);
    const direct = stands.get(trigger ?? `turn ${event.correlationId}`);
    return direct ?? stands.get(`comment ${event.correlationId}`);
  }

  for (const event of events) {
    const cause = causeOf(event);
    if (isTold(event)) {
      if (cause) causes.set(event, cause);
      lastTold = event;
      if (LEADS.has(event.type)) lead = event;
    }
    // What one command stored is one step, so its bookkeeping stands for the part that is told.
    const standIn = lastTold?.sequence === event.sequence ? lastTold : cause;
    for (const name of namesOf(event)) stands.set(name, standIn);
  }
  return causes;
}

function namesOf(event: Recorded): string[] {
  const { id, streamId } = event;
  if (event.type === 'lane.turn-queued') return [id, `turn ${event.data.turn.id}`];
  if (event.type === 'task.run-queued') return [id, `run ${event.data.runId}`];
  if (event.type === 'issue.comment-received') return [id, `comment ${event.correlationId}`];
  if (event.type === 'approval.answered') return [id, `card ${streamId}`, `answer ${streamId}`];
  return event.type.startsWith('approval.') ? [id, `card ${streamId}`] : [id];
}
