import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError, type Settings } from '#platform';
import { checkAtStart } from '../checks/at-start.js';
import { Claim, makeHome } from '../home/claim.js';
import { ownerLives, readRunRecord } from '../home/run-record.js';
import type { Supervisor } from '../supervisor/supervisor.js';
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
  const ended = new Promise<void>((resolve, reject) => {
    // The handlers stay, because npm passes on a Ctrl-C that has also reached us directly.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
    claim.supervisor.on('gaveUp', reject);
    bringUp(settings, plan, claim, stopping.signal).catch(reject);
  });
  try {
    await ended;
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
  supervisor.on('restarted', (name) => tell(`${name} is back`));
  supervisor.on('line', (name, line) => {
    const warning = warningIn(line);
    if (warning && !stopping.aborted) tell(`${name}: ${warning}`);
  });
}

/** Computers outlive the services on purpose, so that a restart loses no turn. Only this ends them. */
async function stopComputers(settings: Settings, { services }: Plan): Promise<void> {
  if (!services.includes('computers')) return;
  const { stopAllComputers } = await import('../../../computers/src/index.js');
  await stopAllComputers(settings);
}
