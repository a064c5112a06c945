import type { QueueEvent, ReleasePlace, RequestPlace } from '#contracts';
import type { Decider } from '#eventing';

interface Queue {
  places: number;
  holding: string[];
  waiting: { runId: string; taskId: string; resumed: boolean }[];
}

const EMPTY: Queue = { places: 1, holding: [], waiting: [] };

function evolve(state: Queue | undefined, { type, data }: QueueEvent): Queue {
  const { places, holding, waiting } = state ?? EMPTY;
  const others = waiting.filter(({ runId }) => runId !== data.runId);
  switch (type) {
    case 'queue.place-requested': {
      const all = [...waiting, { runId: data.runId, taskId: data.taskId, resumed: data.resumed }];
      // A job that gave up its place to wait for a person goes ahead of those that have not begun.
      return { places: data.places, holding, waiting: all.toSorted((a, b) => Number(b.resumed) - Number(a.resumed)) };
    }
    case 'queue.place-granted':
      return { places, holding: [...holding, data.runId], waiting: others };
    case 'queue.place-released':
      return { places, holding: holding.filter((runId) => runId !== data.runId), waiting: others };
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

/** A project's places: how many of its jobs work at once. */
export const queue: Decider<Queue, RequestPlace | ReleasePlace, QueueEvent> = {
  name: 'queue',
  snapshotShape: 1,
  evolve,
  decide(state = EMPTY, { type, data }) {
    const known = state.holding.includes(data.runId) || state.waiting.some(({ runId }) => runId === data.runId);
    switch (type) {
      case 'queue.request-place':
        return known ? [] : withGrants(state, { type: 'queue.place-requested', data });
      case 'queue.release-place':
        return known ? withGrants(state, { type: 'queue.place-released', data }) : [];
    }
  },
};
