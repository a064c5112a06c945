import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { isDiskLow, LOW_DISK, messageOf, OperatorError, SERVICES, type Environment, type Settings } from '#platform';
import { playgroundUrl, webUrl } from '../addresses.js';
import type { Claim } from '../home/claim.js';
import { enterWorld, refuseLeavingReal, shelfOf, worldIn, worldOf } from '../home/world.js';
import { fetchDesktopMeanwhile } from '../programs/desktop.js';
import type { ChildSpec } from '../supervisor/child.js';
import { listenProblem, LOOPBACK } from '../system/ports.js';
import { tell } from '../system/terminal.js';
import { companyVariables } from './company-variables.js';
import type { Plan } from './plan.js';
import { prepareComputers, usesSandbox } from './prepare-computers.js';

const EXPLAIN_EVERY_MS = 20_000;

/** Starts the children in the order they need each other, after the checks that cost nothing. */
export async function bringUp(settings: Settings, plan: Plan, claim: Claim, stopping: AbortSignal): Promise<void> {
  const { services, standIns } = plan;
  if (services.includes('web')) await requireFreePort(settings.host, settings.port, 'ADJUTANT_PORT');
  if (standIns.length) await requireFreePort(LOOPBACK, settings.playgroundPort, 'ADJUTANT_PLAYGROUND_PORT');
  const bwrap = services.includes('computers') ? await prepareComputers(settings) : settings.bwrap;

  await chooseData(settings, plan);
  const { natsUrl, databaseUrl } = await claim.startServers();
  const own = { ...process.env, ADJUTANT_HOME: settings.home };
  if (standIns.length) await claim.supervisor.start(ourChild('playground', [], own));
  await claim.supervisor.start(
    ourChild('services', [...services, ...standIns.map((part) => `--stand-in=${part}`)], {
      ...own,
      ...companyVariables(settings),
      ...(await standInVariables(settings, plan)),
      NATS_URL: natsUrl,
      DATABASE_URL: databaseUrl,
      ADJUTANT_BWRAP: bwrap,
    }),
  );

  // With only some services, health depends on processes that may be started later.
  if (services.length === SERVICES.length) await untilHealthy(`${webUrl(settings)}/healthz`, stopping);
  console.log(welcome(settings, plan));
  if (isDiskLow(settings)) tell(`${LOW_DISK} ADJUTANT_RESERVE_MEBIBYTES is ${settings.reserveMebibytes}.`);
  if (services.includes('computers') && (await usesSandbox(settings))) fetchDesktopMeanwhile(settings.cache);
}

/** The playground's people and waiting work must never meet real Slack or GitHub. */
async function chooseData(settings: Settings, { standIns }: Plan): Promise<void> {
  const { home } = settings;
  const [former, wanted] = [worldIn(home), worldOf(standIns)];
  refuseLeavingReal(settings, wanted);
  if (former && former !== wanted) {
    await (await import('../../../computers/src/index.js')).stopAllComputers(settings);
    tell(`Slack or GitHub has changed, so the earlier people and work are set aside in ${shelfOf(home, former)}`);
  }
  enterWorld(home, wanted);
}

async function requireFreePort(host: string, port: number, setting: string): Promise<void> {
  const problem = await listenProblem(host, port);
  if (problem === 'EADDRINUSE') throw new OperatorError(`port ${port} is in use; free it, or set another ${setting}`);
  if (problem === 'EACCES') throw new OperatorError(`port ${port} needs root; set another ${setting}`);
  if (problem) throw new OperatorError(`ADJUTANT_HOST is ${host}, which is no address of this machine (${problem})`);
}

/** V8 shrinks its young generation only in a process that hardly allocates, and our timers are too much for that. */
const YOUNG_GENERATION = '--max-semi-space-size=4';

const ourChild = (name: string, args: string[], env: Environment): ChildSpec => ({
  name,
  command: process.execPath,
  args: [YOUNG_GENERATION, join(import.meta.dirname, `../children/${name}.js`), ...args],
  env,
  stopSignal: 'SIGTERM',
});

async function standInVariables(settings: Settings, { standIns }: Plan): Promise<Environment> {
  if (!standIns.length) return {};
  const { playgroundEnvironment } = await import('../../../playground/src/index.js');
  const variables = playgroundEnvironment({ home: settings.home, port: settings.playgroundPort });
  const chosen: Environment = Object.fromEntries(standIns.flatMap((part) => Object.entries(variables[part])));
  // The playground's hosts add to the operator's.
  const hosts = [...settings.connectorHosts, chosen.ADJUTANT_CONNECTOR_HOSTS ?? ''];
  return { ...chosen, ADJUTANT_CONNECTOR_HOSTS: hosts.join(' ') };
}

const Health = z.object({ unready: z.array(z.string()) });

async function untilHealthy(url: string, signal: AbortSignal): Promise<void> {
  for (let explainedAt = Date.now(); ; await sleep(100, undefined, { signal })) {
    const unready = await fetch(url, { signal })
      .then(async (response) => Health.parse(await response.json()).unready)
      .catch((error: unknown) => [`web: ${messageOf(error)}`]);
    // Work that was acknowledged goes on while the disk is low, so that is a start too.
    if (unready.every((line) => line.endsWith(LOW_DISK))) return;
    if (Date.now() - explainedAt < EXPLAIN_EVERY_MS) continue;
    tell(`Still waiting for ${unready.join('; ')}`);
    explainedAt = Date.now();
  }
}

const PART_NAMES = { slack: 'Slack', github: 'GitHub', model: 'the model' };

function welcome(settings: Settings, { services, standIns }: Plan): string {
  const parts = new Intl.ListFormat('en').format(standIns.map((part) => PART_NAMES[part]));
  return [
    `Adjutant is running${services.length < SERVICES.length ? ` only ${services.join(', ')}` : ''}. Ctrl-C stops it.`,
    ...(standIns.length ? [`  Playground  ${playgroundUrl(settings)}  (stands in for ${parts})`] : []),
    `  Data, logs  ${settings.home}`,
  ].join('\n');
}
