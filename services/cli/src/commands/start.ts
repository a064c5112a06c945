import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, OperatorError, type Settings } from '#platform';
import { checkAtStart } from '../checks/at-start.js';
import { Claim, makeHome } from '../home/claim.js';
import { refuseHalfRestored } from '../home/restoring.js';
import { ownerLives, readRunRecord, runningOn } from '../home/run-record.js';
import { settingsWith } from '../home/with-servers.js';
import { MEBIBYTES_TO_START, type Supervisor } from '../supervisor/supervisor.js';
import { warningIn } from '../supervisor/warnings.js';
import { tell } from '../system/terminal.js';
import { bringUp } from './bring-up.js';
import { planStart, type Plan, type StartOptions } from './plan.js';

/** Runs until a signal comes or a child cannot be kept alive, and leaves nothing running either way. */
export async function start(settings: Settings, options: StartOptions): Promise<void> {
  const plan = planStart(settings, options);
  await checkAtStart(settings, plan);
  const claim = await claimHome(settings);
  const stopping = new AbortController();
  showTrouble(claim.supervisor, stopping.signal);
  let isUp = false;
  // The handlers stay, because npm passes on a signal that has also reached us directly.
  const terminated = new Promise((resolve) => process.on('SIGTERM', resolve));
  const ended = new Promise((resolve, reject) => {
    process.on('SIGINT', resolve).on('SIGHUP', resolve);
    claim.supervisor.on('gaveUp', reject);
    bringUp(settings, plan, claim, stopping.signal).then(() => (isUp = true), reject);
  });
  try {
    await Promise.race([
      ended,
      terminated.then(() => (isUp ? letTurnsEnd(settings, plan, stopping.signal) : undefined)),
    ]);
    tell('Stopping');
  } finally {
    stopping.abort();
    await claim.supervisor.stop();
    await stopComputers(settings, plan).finally(() => claim.release());
  }
}

async function claimHome(settings: Settings): Promise<Claim> {
  const { home } = settings;
  await makeHome(home);
  for (let told = false; ; await sleep(200)) {
    refuseHalfRestored(home);
    const claim = await Claim.take(settings, { serving: true });
    if (claim) return claim;
    const holder = readRunRecord(home);
    if (!holder || !ownerLives(home, holder)) continue;
    if (holder.serving) {
      throw new OperatorError(
        `already running on ${home} (pid ${holder.owner.pid}); stop it, or set another ADJUTANT_HOME`,
      );
    }
    if (!told) tell(`Waiting for another adjutant command (pid ${holder.owner.pid}) to finish with ${home}`);
    told = true;
  }
}

function showTrouble(supervisor: Supervisor, stopping: AbortSignal): void {
  supervisor.on('died', (name, how) => tell(`${name} ended with ${how}; starting it again`));
  supervisor.on('waitsForRoom', (name) =>
    tell(`The disk is full; ${name} starts once ${MEBIBYTES_TO_START} MiB are free`),
  );
  supervisor.on('restarted', (name) => tell(`${name} is back`));
  supervisor.on('line', (name, line) => {
    const warning = warningIn(line);
    if (warning && !stopping.aborted) tell(`${name}: ${warning}`);
  });
}

/** Of the service `computers`. The embedded NATS stops with its home, so no copy could carry on there. */
const countCopies = async (settings: Settings): Promise<number> =>
  settings.natsUrl ? (await import('../services/copies.js')).copiesOfComputers(settings) : 0;

/** Only the end of its computer ends a turn. Nothing that goes wrong here may keep the stop from coming. */
async function letTurnsEnd(settings: Settings, { services }: Plan, stopping: AbortSignal): Promise<void> {
  const { home, drainSeconds } = settings;
  const servers = runningOn(home)?.servers;
  if (!servers || !drainSeconds || !services.includes('computers')) return;
  // This copy is one of them.
  if ((await countCopies(settings)) > 1) return;
  const drained = import('./drain.js').then(({ drain }) => drain(settingsWith(servers), stopping));
  await Promise.race([drained, sleep(drainSeconds * 1000)]).catch((error: unknown) => {
    if (!stopping.aborted) tell(`Not waiting for turns: ${messageOf(error)}`);
  });
}

/** Computers outlive the services on purpose, so that a restart loses no turn. Only the last copy's stop ends them. */
async function stopComputers(settings: Settings, { services }: Plan): Promise<void> {
  if (!services.includes('computers') || (await countCopies(settings))) return;
  const { stopAllComputers } = await import('../../../computers/src/index.js');
  await stopAllComputers(settings);
}
