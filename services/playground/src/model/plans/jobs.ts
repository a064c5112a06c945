import { z } from 'zod';
import type { Completion, CompletionRequest } from '../completions.js';
import { call, exitedCleanly, say, shell } from '../steps.js';
import { artifactsOf, commandFor, type StepWork } from './changes.js';
import { fileOf, RATES } from './drafts.js';
import { entriesUnder } from './reading.js';

const Step = z.object({ id: z.string() });
const Answered = z.object({ answers: z.object({ button: z.string() }) });
const Amendment = z.object({ inserts: z.array(z.string()) });

const AMENDMENT = {
  reason: 'Shipping cannot be priced as written: the shop has no shipping rates, and no step adds them.',
  changes: [{ op: 'insert', step: RATES, before: ['shipping'] }],
};

/** The step that a job works on, as its instructions say. */
export const stepOf = ({ messages }: CompletionRequest): string | undefined =>
  /Your task is step "([\w-]+)" of plan \d+/.exec(messages[0]?.content ?? '')?.[1];

/** Once, whatever became of it. */
const lacksRates = ({ id, steps }: StepWork, plan: string): boolean =>
  id === 'shipping' &&
  steps.includes('cart') &&
  !steps.includes(RATES.id) &&
  !entriesUnder('Amendments', Amendment, plan).some(({ inserts }) => inserts.includes(RATES.id));

/** An engineer on any plan's step. It adds a module and a test of its own, so that steps side by side never clash. */
export function stepEngineer(id: string, { messages, prompt, results, tools }: CompletionRequest): Completion {
  const brief = messages.findLast(({ role, content }) => role === 'user' && /^Task #\d+: /m.test(content))?.content;
  const [, task, title = id] = /^Task #(\d+): (.*)/m.exec(brief ?? '') ?? [];
  const latest = results.at(-1) ?? prompt;
  const report = say(`I added \`${fileOf(id)}\` and a test for it.`);
  const afterPush = /^Its pull request is /m.test(brief ?? '')
    ? report
    : call('create_pull_request', { title, body: `Adds \`${fileOf(id)}\`, with a test.` });
  if (/Your pull request .* was approved\./.test(latest)) return report;
  if (/Your push .* was approved\./.test(latest)) return afterPush;
  if (/Your (push|pull request) /.test(latest)) return say(`I stopped. ${/Your p.*/.exec(latest)?.[0]}`);

  const [plan, ...later] = results;
  if (plan === undefined) return call('read_plan');
  const work: StepWork = {
    id,
    task: Number(task),
    steps: entriesUnder('Steps', Step, plan).map((step) => step.id),
    button: entriesUnder('Checkpoints that were answered', Answered, plan)[0]?.answers.button,
  };
  if (lacksRates(work, plan)) {
    return later.length ? say(`I proposed a step for the rates.\n\n${latest}`) : call('propose_amendment', AMENDMENT);
  }
  const [changed, ...rest] = later;
  if (changed === undefined) return shell('Make the change, and test it', commandFor(work));
  const artifacts = tools.includes('publish_artifact') ? artifactsOf(work) : [];
  if (exitedCleanly(changed)) {
    if (rest.length < artifacts.length) return call('publish_artifact', artifacts[rest.length]);
    if (rest.length === artifacts.length) return shell('Push the branch', 'git push -u origin HEAD');
    if (rest.length === artifacts.length + 1 && exitedCleanly(latest)) return afterPush;
  }
  return say(`I stopped.\n\n${latest}`);
}
