import { setTimeout as sleep } from 'node:timers/promises';
import { Instance } from '../../support/instance.js';
import { startModel } from '../../support/model.js';
import { PlaygroundClient } from '../../support/playground.js';
import { owedBy } from '../../support/quiet.js';
import { violationsIn } from './checker.js';
import { leftOverIn } from './computers.js';
import { FAILURE, isAtRest, taskCardsIn } from './evidence.js';
import { causeHavoc } from './havoc.js';
import { hastyModel } from './model.js';
import { People } from './people.js';
import { compareWithRebuild } from './projections.js';

const CHATS_AT_ONCE = 3;
const SETTLE_MS = 180_000;
/** Short, so that computers often go off, and a webhook that a kill lost is soon fetched. */
const PACE = { ADJUTANT_IDLE_SECONDS: '8', ADJUTANT_GITHUB_POLL_SECONDS: '5' };

export interface Soak {
  seed: string;
  turns?: number;
  /** How many must reach Done. */
  tasks?: number;
  /** In place of those two: the people work until every fault has come this often. */
  rounds?: number;
  /** The `adjutant` to run, in place of the built one. */
  main?: string;
}

async function work(people: People, { turns = Infinity, tasks = Infinity }: Partial<Soak>, over: AbortSignal) {
  // Declined cards and killed turns leave some tasks short of Done. The bound ends a run in which all are.
  let attemptsLeft = 3 * tasks + 6;
  const askUntilEnough = async (ask: () => Promise<unknown>) => {
    while (!over.aborted && people.tasksDone < tasks && attemptsLeft-- > 0) await ask();
  };
  const goesOn = (sent: number) => !over.aborted && sent < turns;
  await Promise.all([
    ...Array.from({ length: CHATS_AT_ONCE }, (_, chat) => people.chat(`chat ${chat}`, goesOn)),
    askUntilEnough(() => people.askBot()),
    askUntilEnough(() => people.mentionOnGitHub()),
  ]);
}

/** Until nothing is owed, every task rests and every computer is off, or it is plain that this will not happen. */
async function settle(instance: Instance, people: People) {
  for (const deadline = Date.now() + SETTLE_MS; ; await sleep(500)) {
    const left = [
      ...(await owedBy(instance)).map((line) => `Still owed: ${line}`),
      ...leftOverIn(instance.home).map((id) => `Computer left over: ${id}`),
    ];
    if ((!left.length && taskCardsIn(people.messages).every(isAtRest)) || Date.now() > deadline) return left;
  }
}

async function workUnderFaults(instance: Instance, playground: PlaygroundClient, people: People, options: Soak) {
  const goals = options.rounds === undefined ? options : {};
  const over = new AbortController();
  const [rounds] = await Promise.all(
    [causeHavoc(instance, playground, options, over.signal), work(people, goals, over.signal)].map((part) =>
      part.finally(() => over.abort()),
    ),
  );
  await playground.clearFaults();
  await playground.post('/github/faults/clear');
  const { tasksDone } = people;
  const tooFew = tasksDone < (goals.tasks ?? 0) ? [`Only ${tasksDone} tasks reached Done`] : [];
  return { rounds, tasksDone, tooFew };
}

/** Under faults a notice of failure counts as an answer, so an Adjutant that stays broken shows only here. */
async function workInPeace(instance: Instance, people: People) {
  people.areAwkward = false;
  const [{ isAnswered }, stage] = await Promise.all([people.ping(people.acts.pings.at(-1)?.thread), people.askBot()]);
  return [
    ...(isAnswered ? [] : ['After the faults, a message got no answer']),
    ...(stage === 'Done' ? [] : [`After the faults, a request ended as: ${stage ?? 'no task'}`]),
    ...(await settle(instance, people)),
  ];
}

async function soakOn(instance: Instance, playground: PlaygroundClient, people: People, options: Soak) {
  const { rounds, tasksDone, tooFew } = await workUnderFaults(instance, playground, people, options);
  const left = await settle(instance, people);
  const [turns, tasks] = [people.acts.pings.length, taskCardsIn(people.messages).length];
  const afterwards = left.length ? left : await workInPeace(instance, people);
  const evidence = await people.evidence();
  const failureNotices: Record<string, number> = {};
  for (const { text } of evidence.messages.filter(({ text }) => FAILURE.test(text))) {
    const reason = text.split('\n')[1];
    failureNotices[reason] = (failureNotices[reason] ?? 0) + 1;
  }
  const violations = [...violationsIn(evidence), ...tooFew, ...afterwards];
  return { violations, rounds, turns, failureNotices, tasks, tasksDone, outsidePushes: evidence.commits.length };
}

/** Works a whole Adjutant under faults. The home is kept, and named, when a run of the built one breaks a promise. */
export async function soak(options: Soak) {
  const model = await startModel();
  const instance = await Instance.create({ env: { ...model.env, ...PACE } });
  const playground = new PlaygroundClient(instance.playgroundUrl);
  const over = new AbortController();
  const people = new People(playground, options.seed, over.signal);
  model.script = async (request) => {
    model.requests.length = 0;
    if (request.tools.includes('report_verdict'))
      await people.meddleWith(Number(/Task #(\d+)/.exec(request.prompt)![1]));
    return hastyModel(request);
  };
  if (options.main) instance.command.args = [options.main];
  let keepsHome = !options.main;
  try {
    await instance.start();
    const [report] = await Promise.all(
      [soakOn(instance, playground, people, options), people.watch()].map((part) => part.finally(() => over.abort())),
    );
    const { rows, differences } = await compareWithRebuild(instance);
    report.violations.push(...differences);
    keepsHome &&= report.violations.length > 0;
    return { ...report, rows };
  } finally {
    await (keepsHome ? instance.stop() : instance.remove());
    await model.stop();
    if (keepsHome) console.error(`The home of this run is ${instance.home}`);
  }
}
