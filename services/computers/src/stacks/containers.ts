import type { ContainerCreateOptions, HostConfig } from 'dockerode';
import { cpuLimit } from '../providers/docker/container.js';
import type { Part } from '../templates/template.js';
import { labelsAt, nameAt, type Site } from './site.js';

const NANOSECONDS = 1e6;

export const confined = ({
  mem_limit,
  cpus,
  pids_limit,
}: Pick<Part, 'mem_limit' | 'cpus' | 'pids_limit'>): HostConfig => ({
  Init: true,
  CapDrop: ['ALL'],
  SecurityOpt: ['no-new-privileges'],
  IpcMode: 'private',
  Memory: mem_limit,
  MemorySwap: mem_limit,
  ...cpuLimit(cpus),
  PidsLimit: pids_limit,
  LogConfig: { Type: 'json-file', Config: { 'max-size': '1m', 'max-file': '2' } },
});

/** A service has its computer's localhost and nothing else of it: not its files, its processes or its gateway. */
export function containerOf(part: Part, image: string, site: Site): ContainerCreateOptions {
  const { healthcheck: check } = part;
  const labels = labelsAt(site);
  return {
    name: nameAt(site, part.name),
    Image: image,
    Labels: labels,
    User: part.user,
    WorkingDir: part.working_dir,
    Entrypoint: part.entrypoint,
    Cmd: part.command,
    Env: Object.entries(part.environment).map((variable) => variable.join('=')),
    Healthcheck: check
      ? {
          Test: check.test,
          Interval: check.interval * NANOSECONDS,
          Timeout: check.timeout * NANOSECONDS,
          StartPeriod: check.start_period * NANOSECONDS,
          Retries: check.retries,
        }
      : { Test: ['NONE'] },
    HostConfig: {
      ...confined(part),
      NetworkMode: `container:${site.host.Id}`,
      ReadonlyRootfs: part.read_only,
      Tmpfs: Object.fromEntries(part.tmpfs.map((path) => [path, ''])),
      Mounts: part.volumes.map(({ volume, target, readOnly }) => ({
        Type: 'volume',
        Source: nameAt(site, volume),
        Target: target,
        ReadOnly: readOnly,
      })),
    },
  };
}
