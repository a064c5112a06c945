import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { OperatorError, readIfPresent, writePrivateFile, type Settings } from '#platform';
import type { Plan } from '../commands/plan.js';

const World = z.enum(['playground', 'playground-slack', 'playground-github', 'real']);
/** Which of Slack and GitHub are the playground's. Data made in one world names people and repos that no other has. */
export type World = z.infer<typeof World>;

const DATA = ['nats', 'postgres', 'computers', 'git'];

const markerIn = (home: string): string => join(home, 'world');
export const shelfOf = (home: string, world: World): string => join(home, 'set-aside', world);
export const shelvesOf = (home: string): string[] => World.options.map((world) => shelfOf(home, world));

export function worldOf(standIns: Plan['standIns']): World {
  if (standIns.includes('slack')) return standIns.includes('github') ? 'playground' : 'playground-slack';
  return standIns.includes('github') ? 'playground-github' : 'real';
}

/** The world that the home's data was made in. */
export const worldIn = (home: string): World | undefined =>
  World.safeParse(readIfPresent(markerIn(home))?.trim()).data ??
  (existsSync(join(home, 'playground')) && existsSync(join(home, 'nats')) ? 'playground' : undefined);

/** With the operator's own NATS the data is not in the home, and `requireOwnLog` decides. */
export function refuseLeavingReal({ home, natsUrl }: Settings, wanted: World): void {
  if (natsUrl || wanted === 'real' || worldIn(home) !== 'real') return;
  throw new OperatorError(
    `${home} holds work from real Slack and GitHub, which are not both set now; ` +
      'set them again or run `adjutant setup`, or give the playground another ADJUTANT_HOME',
  );
}

/** Sets aside another world's data and brings back this one's. Safe to repeat after a crash. Nothing may be running. */
export function enterWorld(home: string, wanted: World): void {
  const former = worldIn(home);
  if (former && former !== wanted) moveData(home, shelfOf(home, former));
  writePrivateFile(markerIn(home), `${wanted}\n`);
  moveData(shelfOf(home, wanted), home);
}

function moveData(from: string, to: string): void {
  for (const name of DATA.filter((folder) => existsSync(join(from, folder)))) {
    if (existsSync(join(to, name))) {
      throw new OperatorError(`${join(from, name)} must move to ${join(to, name)}, which exists; delete one of them`);
    }
    mkdirSync(to, { recursive: true, mode: 0o700 });
    renameSync(join(from, name), join(to, name));
  }
}
