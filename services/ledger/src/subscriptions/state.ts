import { SUBSCRIPTION_LIMITS, type Sighting, type SubscriptionEvent, type SubscriptionStatus } from '#contracts';

export const HOUR_MS = 3_600_000;
/** Well over what one check reads. */
const REMEMBERED = 500;

export type Mark = Pick<Sighting, 'subject' | 'version' | 'at' | 'wording'> & { taskId?: string };

export interface Memory {
  /** How each subject stood when it was last dealt with, oldest first. */
  marks: Mark[];
  floor?: string;
}

export interface Subscription extends SubscriptionStatus {
  checks: number;
  /** When the source was last read with nothing left waiting. */
  readAt?: string;
  /** Absent until a first check has taken note. */
  memory?: Memory;
  /** The tasks that still count towards damping. */
  recent: { subject: string; at: string }[];
  isClosed?: boolean;
}

export const isWithin = (hours: number, at: string, now: string): boolean =>
  Math.abs(Date.parse(now) - Date.parse(at)) < hours * HOUR_MS;

export const markOf = (memory: Memory | undefined, subject: string): Mark | undefined =>
  memory?.marks.find((mark) => mark.subject === subject);

/** What is forgotten raises the floor, so that it can never look new. */
function remember(memory: Memory | undefined, fresh: Mark[], floor?: string): Memory {
  const kept = (memory?.marks ?? []).filter(({ subject }) => !fresh.some((mark) => mark.subject === subject));
  const marks = [...kept, ...fresh.map((mark) => ({ ...markOf(memory, mark.subject), ...mark }))];
  marks.sort((a, b) => a.at.localeCompare(b.at));
  const floors = [memory?.floor, floor, marks.at(-REMEMBERED - 1)?.at].filter((time) => time !== undefined);
  return { marks: marks.slice(-REMEMBERED), floor: floors.sort().at(-1) };
}

const UNTROUBLED = { hold: undefined, waiting: 0, problem: undefined, failures: 0 };

function changeBy({ type, data }: SubscriptionEvent, state: Subscription): Partial<Subscription> {
  const checks = state.checks + 1;
  switch (type) {
    case 'subscription.noted':
      return { memory: remember(state.memory, data.marks, data.floor) };
    case 'subscription.fired': {
      const recent = state.recent.filter(({ at }) => isWithin(SUBSCRIPTION_LIMITS.subjectHours, at, data.at));
      return {
        memory: remember(state.memory, [{ ...data.mark, taskId: data.taskId }]),
        recent: [...recent, { subject: data.mark.subject, at: data.at }],
      };
    }
    case 'subscription.folded':
      return { folded: (state.folded ?? 0) + data.count };
    case 'subscription.checked': {
      const { at: checkedAt, nextAt, dueAt, partial, hold, waiting, watched } = data;
      const readAt = waiting ? state.readAt : checkedAt;
      return { ...UNTROUBLED, checks, checkedAt, readAt, nextAt, dueAt, partial, hold, waiting, watched };
    }
    case 'subscription.check-failed':
      return { checks, checkedAt: data.at, nextAt: data.nextAt, problem: data.problem, failures: data.failures };
    case 'subscription.task-filed':
      return { tasks: state.tasks + 1 };
    case 'subscription.paused':
      return { ...UNTROUBLED, checks, paused: data, nextAt: undefined, dueAt: undefined };
    case 'subscription.resumed':
      // Another member may see other issues, and nobody wants a task for all that happened in a pause.
      return { checks, paused: undefined, member: data.by, nextAt: data.nextAt, dueAt: data.dueAt, memory: undefined };
    case 'subscription.closed':
      return { checks, isClosed: true, nextAt: undefined, memory: undefined };
    default:
      return {};
  }
}

export function evolveSubscription(
  state: Subscription | undefined,
  event: SubscriptionEvent,
): Subscription | undefined {
  if (event.type !== 'subscription.opened') return state && { ...state, ...changeBy(event, state) };
  return { ...event.data, ...UNTROUBLED, partial: false, tasks: 0, checks: 0, recent: [] };
}
