import { Settings, type Environment } from '#platform';
import { providerForNew } from '../../../computers/src/providers/choice.js';
import { playgroundEnvironment, startPlayground } from '../../../playground/src/index.js';
import { check, failed, skipped, type Finding } from '../checks/finding.js';
import { checkGitHub } from '../checks/github.js';
import { checkSlack } from '../checks/slack.js';
import { planStart, type Plan } from '../commands/plan.js';
import { Claim } from '../home/claim.js';
import { runningOn } from '../home/run-record.js';
import { Saved } from '../home/saved.js';
import { worldIn, worldOf } from '../home/world.js';
import { findBubblewrap } from '../programs/bubblewrap.js';
import type { ServerUrls } from '../servers/servers.js';
import { computerFix, tryComputer } from './computer.js';
import { checkDocker } from './docker.js';
import { DESKTOP_FIX, lookForDesktop } from './desktop.js';
import { gatewayVariables } from './gateway.js';
import { checkGitHubLive } from './live-github.js';
import { checkSlackLive } from './live-slack.js';
import { modelFix, tryModelTurn } from './model-turn.js';
import type { Scratch } from './scratch.js';
import { borrowSeat } from './seat.js';
import { checkServers } from './servers.js';

export interface DoctorOptions {
  live?: boolean;
  channel?: string;
  as?: string;
}

/** The running playground, or else a new one. */
async function standInVariables(given: Settings, standIns: Plan['standIns'], scratch: Scratch): Promise<Environment> {
  if (!standIns.length) return {};
  let address = { home: given.home, port: given.playgroundPort };
  if (!runningOn(given.home)?.processes.some(({ name }) => name === 'playground')) {
    const playground = await startPlayground({ home: scratch.home, port: 0 });
    scratch.defer(() => playground.close());
    address = { home: scratch.home, port: Number(new URL(playground.url).port) };
  }
  const variables = playgroundEnvironment(address);
  return Object.fromEntries(standIns.flatMap((part) => Object.entries(variables[part])));
}

async function startScratchServers(settings: Settings, scratch: Scratch): Promise<ServerUrls> {
  const claim = await Claim.take(settings, { serving: false });
  if (!claim) throw new Error(`${scratch.home} is in use`);
  scratch.defer(() => claim.release());
  return claim.startServers();
}

/** Every check runs or says why not, whatever came of those before it. */
export async function* examine(given: Settings, options: DoctorOptions, scratch: Scratch): AsyncGenerator<Finding> {
  const { standIns } = planStart(given, { playgroundWithRealGithub: true });
  const environment: Environment = {
    ...process.env,
    ...(await standInVariables(given, standIns, scratch)),
    ...(await gatewayVariables(given, scratch)),
    ...{ ADJUTANT_HOME: scratch.home, NATS_URL: undefined, DATABASE_URL: undefined },
  };
  const settings = new Settings(environment);
  let starting: Promise<ServerUrls> | undefined;
  const scratchServers = (): Promise<ServerUrls> => (starting ??= startScratchServers(settings, scratch));
  const marked = (part: Plan['standIns'][number], findings: Finding[]): Finding[] =>
    findings.map((found) =>
      standIns.includes(part) ? { ...found, detail: `${found.detail} (the playground)` } : found,
    );

  yield* await checkServers(given, scratchServers);
  const isSameWorld = worldIn(given.home) === worldOf(standIns);
  if (runningOn(given.home) && !isSameWorld) {
    const fix = 'Restart it, or give this command the same variables.';
    yield { name: 'Settings', ...failed('Adjutant is running with another Slack or GitHub than these name', fix) };
  }
  yield* await checkDocker(settings);
  const computer = await check('Computers', computerFix(settings), async () => {
    if ((await providerForNew(settings)) === 'sandbox') environment.ADJUTANT_BWRAP = await findBubblewrap(settings);
    return tryComputer(new Settings(environment));
  });
  yield computer;
  if ((await providerForNew(settings).catch(() => undefined)) === 'sandbox') {
    yield await check('Desktop', DESKTOP_FIX, () => lookForDesktop(settings));
  }

  const { slack, github } = settings;
  if (slack) yield* marked('slack', await checkSlack(slack));
  yield* marked('github', await checkGitHub(settings, standIns.includes('github') ? {} : new Saved(given.home).notes));

  const turn = await check('Model turn', modelFix(settings), async () => {
    if (computer.status !== 'passed') return skipped('it needs a computer');
    if (settings.kubernetes) return skipped('a pod reaches only the running gateway', 'Message Adjutant in Slack.');
    // Whoever signed in to another GitHub, such as the playground's, has no token for this one.
    const hasPeople = Boolean(given.natsUrl) || isSameWorld;
    const seat = !settings.model && hasPeople ? await borrowSeat(given, options.as) : undefined;
    if (!settings.model && !seat) {
      const fix = 'Start Adjutant, message it in Slack and sign in; or set ADJUTANT_MODEL_URL.';
      return skipped("a person's Copilot seat would pay, and nobody is signed in", fix);
    }
    const { natsUrl, databaseUrl } = await scratchServers();
    return tryModelTurn(new Settings({ ...environment, NATS_URL: natsUrl, DATABASE_URL: databaseUrl }), scratch, seat);
  });
  yield* marked('model', [turn]);

  if (options.live && slack) yield* marked('slack', await checkSlackLive(slack, options.channel));
  if (options.live && github) yield* marked('github', await checkGitHubLive(github));
}
