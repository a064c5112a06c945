import { z } from 'zod';
import { causeIn, clip } from '#platform';
import { Stored } from './names.js';

const said = { reason: z.string().optional(), message: z.string().optional() };

export const Pod = Stored.extend({
  spec: z.object({ nodeName: z.string().optional() }),
  status: z.object({
    phase: z.string(),
    ...said,
    conditions: z.array(z.object({ type: z.string(), status: z.string(), ...said })).default([]),
    containerStatuses: z
      .array(
        z.object({
          image: z.string(),
          started: z.boolean().optional(),
          state: z.object({ waiting: z.object(said).optional(), terminated: z.object(said).optional() }),
        }),
      )
      .default([]),
  }),
});
export type Pod = z.infer<typeof Pod>;

/** A registry may refuse a few pulls when many computers start at once. */
const PULL_SECONDS = 45;
/** Another copy that replaces the pod makes its own as soon as this one has gone. */
const MISSING_SECONDS = 10;

const PULL_PATIENCE: Record<string, number> = {
  ErrImagePull: PULL_SECONDS,
  ImagePullBackOff: PULL_SECONDS,
  InvalidImageName: 0,
  ErrImageNeverPull: 0,
};

const hasEnded = ({ status }: Pod): boolean => ['Succeeded', 'Failed'].includes(status.phase);

export const isRunning = (pod: Pod | undefined): boolean =>
  pod?.status.phase === 'Running' && !pod.metadata.deletionTimestamp;

export function lastWordsOf({ status }: Pod, mebibytes: number): string {
  const end = status.containerStatuses[0]?.state.terminated;
  if (end?.reason === 'OOMKilled') return `It ran out of its ${mebibytes} MiB of memory.`;
  const disruption = status.conditions.find(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  const byCluster = status.message ?? disruption?.message;
  return clip(
    byCluster ? `The cluster ended it: ${byCluster}` : (causeIn(end?.message?.split('\n') ?? []) ?? ''),
    1000,
  );
}

export interface Obstacle {
  problem: string;
  /** How long it may last before the start is given up, if that is less than a whole start's time. */
  seconds?: number;
}

/** What keeps a new pod from being a computer, or nothing once it is one. */
export function obstacleOf(pod: Pod | undefined, mebibytes: number): Obstacle | undefined {
  if (!pod) return { problem: 'Its pod was deleted as it started.', seconds: MISSING_SECONDS };
  if (pod.metadata.deletionTimestamp) return { problem: 'Its pod is being deleted.' };
  if (hasEnded(pod)) return { problem: `Its pod ended at once. ${lastWordsOf(pod, mebibytes)}`.trim(), seconds: 0 };
  const [container] = pod.status.containerStatuses;
  if (container?.started && isRunning(pod)) return undefined;

  const { reason = '', message = reason } = container?.state.waiting ?? {};
  if (container && reason in PULL_PATIENCE) {
    const fix = 'Check ADJUTANT_COMPUTER_IMAGE, and the pull secrets of the service account `computer`.';
    return {
      problem: `The image ${container.image} cannot be pulled (${message}). ${fix}`,
      seconds: PULL_PATIENCE[reason],
    };
  }
  if (!pod.spec.nodeName) {
    const why = pod.status.conditions.find(({ type }) => type === 'PodScheduled')?.message;
    return { problem: `No node can take its pod (${why ?? 'no scheduler has looked at it'}).` };
  }
  const state = isRunning(pod) ? 'it has not reached the gateway' : message || 'the node has not begun';
  return { problem: `Its pod did not come up on ${pod.spec.nodeName} (${state}).` };
}
