import { createRequire } from 'node:module';
import type Docker from 'dockerode';
import { messageOf, OperatorError } from '#platform';

const PROBE_MS = 5000;
const CALL_MS = 120_000;

/** A client for the engine at this `DOCKER_HOST`. A call that stays silent for `timeout` fails; 0 means never. */
export function connectTo(host: string, timeout = CALL_MS): Docker {
  // Loaded on first use, since it brings gRPC and SSH, and many installs have no engine.
  const Client = createRequire(import.meta.url)('dockerode') as typeof Docker;
  const socketPath = /^unix:\/\/(.+)/.exec(host)?.[1];
  if (socketPath) return new Client({ socketPath, host: undefined, protocol: 'http', timeout });
  const url = URL.canParse(host) ? new URL(host) : undefined;
  if (url?.protocol !== 'tcp:')
    throw new OperatorError('DOCKER_HOST must be like unix:///var/run/docker.sock or tcp://host:2375');
  // dockerode takes DOCKER_TLS_VERIFY and DOCKER_CERT_PATH from the environment itself.
  return new Client({ host: url.hostname, port: url.port || 2375, timeout });
}

const fieldsOf = (error: unknown): { statusCode?: number; syscall?: string; json?: { message?: string } } =>
  Object(error) as object;

export const hasStatus = (error: unknown, ...codes: number[]): boolean =>
  codes.includes(fieldsOf(error).statusCode ?? 0);

/** Nothing listens where the engine should, or we may not speak to it. */
export const isUnreachable = (error: unknown): boolean =>
  ['connect', 'getaddrinfo'].includes(fieldsOf(error).syscall ?? '');

/** For `catch`: the object is not there, which is no failure. */
export function unlessMissing(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined;
  throw error;
}

/** The engine's own words, without dockerode's wrapping. */
export function explain(error: unknown, host: string): string {
  if (!isUnreachable(error)) return fieldsOf(error).json?.message ?? messageOf(error).trim();
  const fix = messageOf(error).includes('EACCES')
    ? 'Add this user to the docker group.'
    : 'Start it, or set DOCKER_HOST.';
  return `No Docker engine answers at ${host} (${messageOf(error)}). ${fix}`;
}

export const missingImage = (image: string): string =>
  `The image ${image} is missing. Run \`adjutant computer build\`.`;

export type Readiness = { has: 'nothing' | 'engine'; problem: string } | { has: 'image'; problem?: undefined };

/** Whether a Docker computer could start now. */
export async function readinessOf({ host, image }: { host: string; image: string }): Promise<Readiness> {
  try {
    await connectTo(host, PROBE_MS).getImage(image).inspect();
    return { has: 'image' };
  } catch (error) {
    return hasStatus(error, 404)
      ? { has: 'engine', problem: missingImage(image) }
      : { has: 'nothing', problem: explain(error, host) };
  }
}
