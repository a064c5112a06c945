import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ContainerCreateOptions, MountSettings } from 'dockerode';
import { pack } from 'tar-stream';
import { causeIn, type DockerSettings } from '#platform';
import type { GuestFile } from '../company-files.js';
import { GUEST, GUEST_ENVIRONMENT } from '../sandbox/guest.js';
import { WORKER } from '../sandbox/product.js';
import { textOfLog } from './frames.js';

const MIB = 1024 ** 2;
const CPU_PERIOD = 100_000;

/** An agent that locked its own home would otherwise never start again. The image's variables stay outside. */
const ENTER = `chmod 700 ${GUEST.home} && cd ${GUEST.home} && exec env -i "$@"`;

/** Unlike NanoCpus, a quota may exceed what the machine has. */
export const cpuLimit = (cpus: number): { CpuPeriod: number; CpuQuota: number } => ({
  CpuPeriod: CPU_PERIOD,
  CpuQuota: Math.round(cpus * CPU_PERIOD),
});

export interface Blueprint {
  name: string;
  labels: Record<string, string>;
  homeVolume: string;
  gateway: Pick<MountSettings, 'Type' | 'Source'>;
}

/** Uses only what engine 20.10 already had. */
export function containerFor(
  { name, labels, homeVolume, gateway }: Blueprint,
  { image, limits, gatewayFolder = '' }: DockerSettings,
): ContainerCreateOptions {
  const ADJUTANT_SOCKET = join(GUEST.gateway, gatewayFolder, basename(GUEST_ENVIRONMENT.ADJUTANT_SOCKET));
  const variables = Object.entries({ ...GUEST_ENVIRONMENT, ADJUTANT_SOCKET }).map((variable) => variable.join('='));
  return {
    name,
    Image: image,
    Labels: labels,
    Hostname: GUEST.hostname,
    User: `${GUEST.id}:${GUEST.id}`,
    WorkingDir: '/',
    Entrypoint: ['/bin/sh', '-c', ENTER, 'computer'],
    Cmd: [...variables, 'node', join(GUEST.product, WORKER)],
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      Init: true,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      IpcMode: 'private',
      // It also takes no subnet, of which an engine has only about thirty.
      NetworkMode: 'none',
      ExtraHosts: [`${GUEST.hostname}:127.0.0.1`],
      Mounts: [
        { Type: 'volume', Source: homeVolume, Target: GUEST.home },
        { ...gateway, Target: GUEST.gateway, ReadOnly: true },
      ],
      Memory: limits.mebibytes * MIB,
      MemorySwap: limits.mebibytes * MIB,
      ...cpuLimit(limits.cpus),
      // A ulimit on processes would count those of every computer together, since they share one user id.
      PidsLimit: limits.processes,
      Ulimits: Object.entries({ nofile: 16_384, fsize: 16 * 1024 * MIB, core: 0 }).map(([Name, max]) => ({
        Name,
        Soft: max,
        Hard: max,
      })),
      // Chromium's tabs crash in the default 64 MiB. What is used counts as memory.
      ShmSize: 1024 * MIB,
      LogConfig: { Type: 'json-file', Config: { 'max-size': '1m', 'max-file': '2' } },
    },
  };
}

/** The engine makes the volume with its container, so it is never without one that holds it. */
export const newHomeMount = (Source: string, Labels: Record<string, string>): MountSettings => ({
  Type: 'volume',
  Source,
  Target: GUEST.home,
  VolumeOptions: { NoCopy: false, Labels, DriverConfig: { Name: 'local', Options: {} } },
});

/** Where the worker of a container from `containerFor` dials the gateway. */
export const socketOf = ({ Cmd }: { Cmd: string[] }): string =>
  Cmd.map((word) => /^ADJUTANT_SOCKET=(.+)/.exec(word)?.[1]).find(Boolean) ?? GUEST_ENVIRONMENT.ADJUTANT_SOCKET;

/** An archive of files that the agent can read and not change. */
export function archiveOf(files: GuestFile[]): Promise<Buffer> {
  const archive = pack();
  for (const { path, text } of files) archive.entry({ name: path.slice(1), mode: 0o444 }, text);
  archive.finalize();
  return buffer(archive);
}

export const lastWordsIn = (log: Buffer): string => causeIn(textOfLog(log).split('\n')) ?? '';
