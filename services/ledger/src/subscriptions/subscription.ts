import { idFrom, Refusal, SUBSCRIPTION_LIMITS, type Sighting, type SubscriptionEvent } from '#contracts';
import type { CloseSubscription, OpenSubscription, PauseSubscription, ResumeSubscription } from '#contracts';
import type { RecordCheck, RecordFailedCheck, RecordSubscribedTask } from '#contracts';
import type { Decider } from '#eventing';
import { evolveSubscription, markOf, type Mark, type Memory, type Subscription } from './state.js';
import { planAfter, planWhileHeld, retryAt } from './timing.js';
import { overtakenOf, triage } from './triage.js';

type Order = PauseSubscription | ResumeSubscription | CloseSubscription;
type Command = OpenSubscription | RecordCheck | RecordFailedCheck | RecordSubscribedTask | Order;

export const noSuchSubscription = (): Refusal =>
  new Refusal('unknown-subscription', 'There is no such subscription. Someone may have removed it.');

const bare = ({ subject, version, at, wording }: Sighting): Mark => ({ subject, version, at, wording });

function foldedIn(sighting: Sighting, memory: Memory | undefined): SubscriptionEvent[] {
  const { coveredBy } = sighting;
  const count = coveredBy ? 1 : overtakenOf(sighting, memory);
  return count ? [{ type: 'subscription.folded', data: { count, coveredBy } }] : [];
}

function recordCheck(id: string, state: Subscription, check: RecordCheck['data']): SubscriptionEvent[] {
  const { now, reading } = check;
  const { projectId, member, memory } = state;
  const { noted, due, damped } = triage(state, reading.sightings, now);
  const events: SubscriptionEvent[] = [];
  if (state.failures >= SUBSCRIPTION_LIMITS.failures) events.push({ type: 'subscription.recovered', data: {} });
  if (!memory || noted.length) {
    // What lies beyond a first, partial reading may come into view later, and is no news then.
    const floor = !memory && reading.partial ? noted[0]?.at : undefined;
    events.push({ type: 'subscription.noted', data: { marks: noted.map(bare), floor } });
  }
  events.push(...noted.flatMap((sighting) => foldedIn(sighting, memory)));
  let waiting = damped.length;
  for (const sighting of due) {
    const { subject, version, at, text } = sighting;
    if (check.hold || !text) {
      waiting++;
      continue;
    }
    const [taskId, earlier] = [idFrom('task', id, subject, version, at), markOf(memory, subject)?.taskId];
    const data = { taskId, text, mark: bare(sighting), at: now, projectId, member, earlier };
    events.push({ type: 'subscription.fired', data }, ...foldedIn(sighting, memory));
  }
  const hold = waiting ? (check.hold ?? 'damped') : undefined;
  if (hold && hold !== state.hold) events.push({ type: 'subscription.held', data: { hold } });
  const plan = hold ? planWhileHeld(state, now) : planAfter(state.timing, now);
  const checked = { ...plan, at: now, partial: reading.partial, hold, waiting, watched: reading.sightings.length };
  return [...events, { type: 'subscription.checked', data: checked }];
}

function open({ streamId, data: { now, reading, ...definition } }: OpenSubscription): SubscriptionEvent[] {
  const opened = {
    type: 'subscription.opened',
    data: { ...definition, ...planAfter(definition.timing, now) },
  } as const;
  if (!opened.data.nextAt) throw new Refusal('bad-cron', 'That date never comes.');
  const state = evolveSubscription(undefined, opened);
  if (!state || 'cron' in definition.timing) return [opened];
  return [opened, ...recordCheck(streamId, state, { now, reading, after: 0 })];
}

function obey(state: Subscription, { type, data }: Order): SubscriptionEvent[] {
  const { timing, paused, isClosed } = state;
  if (type === 'subscription.close') return isClosed ? [] : [{ type: 'subscription.closed', data }];
  if (isClosed) throw noSuchSubscription();
  if (type === 'subscription.pause') return paused ? [] : [{ type: 'subscription.paused', data }];
  const plan = 'cron' in timing ? planAfter(timing, data.now) : { nextAt: data.now };
  return paused ? [{ type: 'subscription.resumed', data: { by: data.by, ...plan } }] : [];
}

export const subscription: Decider<Subscription, Command, SubscriptionEvent> = {
  name: 'subscription',
  snapshotShape: 1,

  decide(state, command) {
    if (command.type === 'subscription.open') return state ? [] : open(command);
    if (!state) throw noSuchSubscription();
    const { type, data } = command;
    if (type === 'subscription.record-task') return [{ type: 'subscription.task-filed', data }];
    if (type !== 'subscription.record-check' && type !== 'subscription.record-failure') return obey(state, command);
    if (data.after !== state.checks || state.paused || state.isClosed) return [];
    if (type === 'subscription.record-check') return recordCheck(command.streamId, state, data);
    const failures = state.failures + 1;
    const failure = {
      problem: data.problem,
      failures,
      at: data.now,
      nextAt: retryAt(state.timing, failures, data.now),
    };
    return [{ type: 'subscription.check-failed', data: failure }];
  },

  evolve: evolveSubscription,
};
