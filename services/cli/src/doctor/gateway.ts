import { mkdir, rm, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Environment, Settings } from '#platform';
import type { Scratch } from './scratch.js';

/** Where computers mount the gateway's volume, the scratch home's socket must lie in it too, apart from the real one. */
export async function gatewayVariables({ home, docker }: Settings, scratch: Scratch): Promise<Environment> {
  if (!docker.gatewayVolume) return {};
  const name = basename(scratch.home);
  const folder = join(home, 'gateway', name);
  await mkdir(folder, { recursive: true });
  scratch.defer(() => rm(folder, { recursive: true, force: true }));
  await symlink(folder, join(scratch.home, 'gateway'));
  return { ADJUTANT_GATEWAY_VOLUME: join(docker.gatewayVolume, docker.gatewayFolder ?? '', name) };
}
