import type { QueueEvent, RankTask, ReleasePlace, RequestPlace, SetPlaces } from '#contracts';
import type { Decider } from '#eventing';

interface Waiting {
  runId: string;
  taskId: string;
  resumed: boolean;
  /** Counts arrivals, so that a task which loses its priority goes back to where it was. */
  arrival?: number;
}

interface Queue {
  places: number;
  holding: string[];
  waiting: Waiting[];
  /** By task. It outlasts a job, so the verifier that follows an engineer goes first too. */
  priorities?: Record<string, number>;
}

const EMPTY: Queue = { places: 1, holding: [], waiting: [] };

/** What a member put first, then jobs that gave up their place to wait for a person, then the oldest. */
function inOrder(state: Queue): Queue {
  const rank = ({ taskId }: Waiting): number => state.priorities?.[taskId] ?? 0;
  const waiting = state.waiting.toSorted(
    (a, b) => rank(b) - rank(a) || Number(b.resumed) - Number(a.resumed) || (a.arrival ?? 0) - (b.arrival ?? 0),
  );
  return { ...state, waiting };
}

function evolve(before: Queue | undefined, { type, data }: QueueEvent): Queue {
  const state = before ?? EMPTY;
  const { holding, waiting } = state;
  const without = (gone: string): Waiting[] => waiting.filter(({ runId }) => runId !== gone);
  switch (type) {
    case 'queue.place-requested': {
      const { places, ...run } = data;
      const arrival = Math.max(0, ...waiting.map((other) => other.arrival ?? 0)) + 1;
      return inOrder({ ...state, places, waiting: [...waiting, { ...run, arrival }] });
    }
    case 'queue.place-granted':
      return { ...state, holding: [...holding, data.runId], waiting: without(data.runId) };
    case 'queue.place-released':
      return { ...state, holding: holding.filter((runId) => runId !== data.runId), waiting: without(data.runId) };
    case 'queue.places-set':
      return { ...state, places: data.places };
    case 'queue.task-ranked': {
      const { [data.taskId]: _old, ...others } = state.priorities ?? {};
      return inOrder({ ...state, priorities: data.priority ? { ...others, [data.taskId]: data.priority } : others });
    }
  }
}

function withGrants(state: Queue | undefined, event: QueueEvent): QueueEvent[] {
  const { places, holding, waiting } = evolve(state, event);
  const granted = waiting.slice(0, Math.max(0, places - holding.length));
  return [
    event,
    ...granted.map(({ runId, taskId }) => ({ type: 'queue.place-granted', data: { runId, taskId } }) as const),
  ];
}

const knows = ({ holding, waiting }: Queue, id: string): boolean =>
  holding.includes(id) || waiting.some(({ runId }) => runId === id);

/** A project's places: how many of its jobs work at once. */
export const queue: Decider<Queue, RequestPlace | ReleasePlace | RankTask | SetPlaces, QueueEvent> = {
  name: 'queue',
  snapshotShape: 1,
  evolve,
  decide(state, { type, data }) {
    switch (type) {
      case 'queue.request-place': {
        if (state && knows(state, data.runId)) return [];
        // A job that resumes brings the number from when it was dispatched, which may since have changed.
        const places = data.resumed && state ? state.places : data.places;
        return withGrants(state, { type: 'queue.place-requested', data: { ...data, places } });
      }
      case 'queue.release-place':
        return state && knows(state, data.runId) ? withGrants(state, { type: 'queue.place-released', data }) : [];
      case 'queue.rank-task':
        return state?.priorities?.[data.taskId] === data.priority ? [] : [{ type: 'queue.task-ranked', data }];
      case 'queue.set-places':
        return !state || state.places === data.places ? [] : withGrants(state, { type: 'queue.places-set', data });
    }
  },
};
