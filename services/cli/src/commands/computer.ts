import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, StopOutdatedComputer } from '#contracts';
import { OperatorError, type Settings } from '#platform';
import { DockerProvider } from '../../../computers/src/providers/docker/docker-provider.js';
import { readinessOf } from '../../../computers/src/providers/docker/engine.js';
import { buildImage } from '../../../computers/src/providers/docker/image/build.js';
import { withServers } from '../home/with-servers.js';
import { withServices } from '../services/with-services.js';
import { tell } from '../system/terminal.js';

const LOOK_MS = 1000;

const computers = (count: number): string => `${count} computer${count === 1 ? '' : 's'}`;

export async function build(settings: Settings, options: { base?: string; fresh?: boolean }): Promise<void> {
  const { has, problem } = await readinessOf(settings.docker);
  if (has === 'nothing') throw new OperatorError(problem);
  const id = await buildImage(settings, { ...options, onOutput: (text) => process.stderr.write(text) });
  console.log(`Built ${settings.docker.image} (${id.replace('sha256:', '').slice(0, 12)}).`);
  const { length } = await new DockerProvider(settings).outdated();
  if (length) console.log(`Run \`adjutant computer update\` to move the ${computers(length)} still on an older image.`);
}

/** A computer takes the present image whenever it starts, so moving one is stopping it while nothing uses it. */
export async function update(settings: Settings, { wait }: { wait: boolean }): Promise<void> {
  if (settings.kubernetes) {
    throw new OperatorError(
      'on Kubernetes, set a new ADJUTANT_COMPUTER_IMAGE; each computer takes it at its next start',
    );
  }
  const { problem } = await readinessOf(settings.docker);
  if (problem) throw new OperatorError(problem);
  const provider = new DockerProvider(settings);
  const outdated = await provider.outdated();
  const busy = outdated.length ? await stopWhenUnused(settings, provider, wait) : [];
  console.log(
    outdated.length
      ? `Moved ${computers(outdated.filter((id) => !busy.includes(id)).length)} to ${settings.docker.image}, with their homes.`
      : `No computer runs an older image than ${settings.docker.image}.`,
  );
  if (busy.length) console.log(`Still in use, and moved when next they stop: ${busy.join(', ')}.`);
}

/** Gives the computers that were left because they are in use. */
const stopWhenUnused = (given: Settings, provider: DockerProvider, wait: boolean): Promise<string[]> =>
  withServers(given, (settings, stopped) => {
    if (stopped && !given.natsUrl)
      throw new OperatorError('computers are running and Adjutant is not; run `adjutant start` first');
    return withServices(settings, {}, async ({ send }) => {
      for (let told = ''; ; await sleep(LOOK_MS)) {
        const outdated = await provider.outdated();
        const busy: string[] = [];
        for (const id of outdated) {
          await send(new StopOutdatedComputer(id, { now: new Date().toISOString() })).catch((error: unknown) => {
            if (!(error instanceof Refusal)) throw error;
            busy.push(id);
          });
        }
        if (!outdated.length || (!wait && busy.length === outdated.length)) return busy;
        if (busy.length && told !== busy.join()) tell(`Waiting for work to end on ${busy.join(', ')}`);
        told = busy.join();
      }
    });
  });
