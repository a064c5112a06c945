import type Docker from 'dockerode';
import { unlessMissing, hasStatus } from '../providers/docker/engine.js';
import { LABELS, type DockerObjects } from '../providers/docker/objects.js';

export const ROLE = 'stack';
/** The id of the computer's container, which is a new one at each start. */
export const HOST_LABEL = 'adjutant.stack-of';
export const JOB_LABEL = 'adjutant.job';

export interface Engine {
  docker: Docker;
  objects: DockerObjects;
}

/** Where one stack stands: beside one run of one computer. */
export interface Site extends Engine {
  computerId: string;
  jobId: string;
  host: Docker.ContainerInspectInfo;
}

export const labelsAt = ({ objects, computerId, jobId, host }: Site): Record<string, string> => ({
  ...objects.labelsOf(computerId, ROLE),
  [HOST_LABEL]: host.Id,
  [JOB_LABEL]: jobId,
});

export const nameAt = ({ objects, computerId, host }: Site, name: string): string =>
  `${objects.containerOf(computerId)}-${host.Id.slice(0, 6)}-${name}`;

export async function runningContainerOf(
  { docker, objects }: Engine,
  computerId: string,
): Promise<Site['host'] | undefined> {
  const found = await docker.getContainer(objects.containerOf(computerId)).inspect().catch(unlessMissing);
  return found?.State.Running ? found : undefined;
}

type Labels = Record<string, string | undefined>;

/** Someone else is already removing it, or what uses it. The next sweep sees to whatever then stays. */
export const unlessGoing = (error: unknown): undefined => (hasStatus(error, 409) ? undefined : unlessMissing(error));

async function removeWhere(
  { docker, objects }: Engine,
  labels: string[],
  isUnwanted: (labels: Labels) => Promise<boolean> | boolean,
): Promise<void> {
  const filters = { label: [...objects.filterFor(ROLE).label, ...labels] };
  await Promise.all(
    (await docker.listContainers({ all: true, filters })).map(async ({ Id, Labels }) => {
      if (await isUnwanted(Labels)) await docker.getContainer(Id).remove({ force: true, v: true }).catch(unlessGoing);
    }),
  );
  for (const { Name, Labels } of (await docker.listVolumes({ filters })).Volumes ?? []) {
    if (await isUnwanted(Labels)) await docker.getVolume(Name).remove().catch(unlessGoing);
  }
}

/** Its containers and its data. Images stay for the next job. */
export const removeStack = (engine: Engine, computerId: string): Promise<void> =>
  removeWhere(engine, [`${LABELS.computer}=${computerId}`], () => true);

/** Removes every stack whose computer has stopped, or started again since. */
export const removeOrphanedStacks = (engine: Engine): Promise<void> =>
  removeWhere(engine, [], async (labels) => {
    const host = await runningContainerOf(engine, labels[LABELS.computer] ?? '');
    return host?.Id !== labels[HOST_LABEL];
  });
