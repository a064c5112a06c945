import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Instance } from '../../support/instance.js';
import { exportOf } from '../../support/job.js';
import { startModel } from '../../support/model.js';
import { PlaygroundClient } from '../../support/playground.js';
import { violationsIn } from './checker.js';
import { leftOverIn } from './computers.js';
import { diceFor } from './dice.js';
import { FAILURE, stageOf, taskCardsIn } from './evidence.js';
import { causeHavoc } from './havoc.js';
import { hastyModel } from './model.js';
import { People } from './people.js';

const CHATS_AT_ONCE = 3;
const SETTLE_MS = 180_000;

export interface Soak {
  seed: string;
  turns: number;
  /** How many must reach Done. */
  tasks: number;
  /** The `adjutant` to run, in place of the built one. */
  main?: string;
}

async function work(people: People, { turns, tasks }: Soak) {
  // Declined cards and killed turns leave some tasks short of Done. The bound ends a run in which all are.
  let attemptsLeft = 3 * tasks + 6;
  const askUntilEnough = async (ask: () => Promise<void>) => {
    while (people.tasksDone < tasks && attemptsLeft-- > 0) await ask();
  };
  await Promise.all([
    ...Array.from({ length: CHATS_AT_ONCE }, (_, chat) => people.chat(`chat ${chat}`, turns)),
    askUntilEnough(() => people.askBot()),
    askUntilEnough(() => people.mentionOnGitHub()),
  ]);
}

/** Until nothing is owed and every computer is off, or it is plain that this will not happen. */
async function settle(instance: Instance) {
  const owed = /^adjutant_(turns|reactor_backlog|parked_events|projection_lag)\b\S* [1-9].*/gm;
  for (const deadline = Date.now() + SETTLE_MS; ; await sleep(500)) {
    const metrics = await (await fetch(`${instance.url}/metrics`)).text();
    const left = [
      ...(metrics.includes('adjutant_turns{') ? (metrics.match(owed) ?? []) : ['the services are not ready']).map(
        (line) => `Still owed: ${line}`,
      ),
      ...leftOverIn(instance.home).map((id) => `Computer left over: ${id}`),
    ];
    if (!left.length || Date.now() > deadline) return left;
  }
}

async function rebuildDiffers(instance: Instance) {
  await instance.stop();
  const before = await exportOf(instance);
  await instance.cli('rebuild');
  return !isDeepStrictEqual(await exportOf(instance), before);
}

async function workUnderFaults(instance: Instance, playground: PlaygroundClient, people: People, options: Soak) {
  const worked = new AbortController();
  const [struck] = await Promise.all([
    causeHavoc(instance, playground, diceFor(options.seed, 'havoc'), worked.signal),
    work(people, options).finally(() => worked.abort()),
  ]);
  return { struck, left: await settle(instance) };
}

async function soakOn(instance: Instance, options: Soak) {
  const playground = new PlaygroundClient(instance.playgroundUrl);
  const people = new People(playground, options.seed);
  const settled = new AbortController();
  const [{ struck, left }] = await Promise.all([
    workUnderFaults(instance, playground, people, options).finally(() => settled.abort()),
    people.watch(settled.signal),
  ]);
  const evidence = await people.evidence();
  const violations = [...violationsIn(evidence), ...left];
  if (await rebuildDiffers(instance)) violations.push('The projections differ from a rebuild');
  const cards = taskCardsIn(evidence.messages);
  return {
    violations,
    struck,
    turns: evidence.pings.length,
    failureNotices: evidence.messages.filter(({ text }) => FAILURE.test(text)).length,
    tasks: cards.length,
    tasksDone: cards.filter((card) => stageOf(card) === 'Done').length,
  };
}

/** Works a whole Adjutant under faults. The home is kept, and named, when a run of the built one breaks a promise. */
export async function soak(options: Soak) {
  const model = await startModel((request) => {
    model.requests.length = 0;
    return hastyModel(request);
  });
  const instance = await Instance.create({ env: { ...model.env, ADJUTANT_IDLE_SECONDS: '15' } });
  if (options.main) instance.command.args = [options.main];
  let keepsHome = !options.main;
  try {
    await instance.start();
    const report = await soakOn(instance, options);
    keepsHome &&= report.violations.length > 0;
    return report;
  } finally {
    await (keepsHome ? instance.stop() : instance.remove());
    await model.stop();
    if (keepsHome) console.error(`The home of this run is ${instance.home}`);
  }
}
