import { setTimeout as delay } from 'node:timers/promises';
import type Docker from 'dockerode';
import { textOfLog } from '../providers/docker/frames.js';
import type { Member, PlannedStage } from '../templates/plan.js';
import { containerOf } from './containers.js';
import { labelsAt, nameAt, type Site } from './site.js';
import type { Progress } from './step.js';

const LOOK_MS = 300;
const LOG_LINES = 300;

type State = Pick<Docker.ContainerInspectInfo['State'], 'Running' | 'ExitCode' | 'OOMKilled' | 'Health'>;

/** What is wrong with a member of a stage of this kind, if anything is. */
export function troubleOf(kind: PlannedStage['kind'], { name, mem_limit }: Member, state: State): string | undefined {
  if (state.Running) return state.Health?.Status === 'unhealthy' ? `${name} failed its health check` : undefined;
  if (state.OOMKilled) return `${name} ran out of its ${Math.round(mem_limit / 2 ** 20)} MiB of memory`;
  return kind === 'run' && state.ExitCode === 0 ? undefined : `${name} ended with exit code ${state.ExitCode}`;
}

const isThrough = (kind: PlannedStage['kind'], { Running, Health }: State): boolean =>
  kind === 'run' ? !Running : (Health?.Status ?? 'healthy') === 'healthy';

async function look(member: Member, site: Site): Promise<{ member: Member; state: State; log: string }> {
  const container = site.docker.getContainer(nameAt(site, member.name));
  const { State: state } = await container.inspect();
  const output = textOfLog(await container.logs({ stdout: true, stderr: true, tail: LOG_LINES }));
  const check = state.Running ? state.Health?.Log?.at(-1) : undefined;
  const complaint = check?.ExitCode ? `Its health check gave exit code ${check.ExitCode}. ${check.Output}` : '';
  return { member, state, log: output + complaint };
}

async function launch(member: Member, image: string, site: Site): Promise<void> {
  for (const { volume } of member.volumes) {
    await site.docker.createVolume({ Name: nameAt(site, volume), Labels: labelsAt(site) });
  }
  await (await site.docker.createContainer(containerOf(member, image, site))).start();
}

/** Starts a stage's members, and waits for them. It also fails when one of the services `before` it has gone down. */
export async function runStage(
  { kind, members }: PlannedStage,
  { site, images, before }: { site: Site; images: Map<string, string>; before: Member[] },
  progress: Progress,
): Promise<void> {
  for (const member of members) await launch(member, images.get(member.name) ?? '', site);
  for (;;) {
    const seen = await Promise.all(members.map((member) => look(member, site)));
    const log = seen.map(({ member, log }) => (seen.length > 1 ? `--- ${member.name}\n${log}` : log)).join('\n');
    progress.show(log);
    for (const { member, state, log: own } of seen) {
      const trouble = troubleOf(kind, member, state);
      if (!trouble) continue;
      progress.show(own);
      throw new Error(trouble);
    }
    if (seen.every(({ state }) => isThrough(kind, state))) break;
    await delay(LOOK_MS, undefined, { signal: progress.signal });
  }
  for (const { member, state, log } of await Promise.all(before.map((member) => look(member, site)))) {
    const trouble = troubleOf('start', member, state);
    if (!trouble) continue;
    progress.add(`--- ${member.name}\n${log}`);
    throw new Error(trouble);
  }
}
