import type { KnownBlock } from '@slack/types';
import { accessModal } from './access.js';
import { approvalCard } from './approval.js';
import type { Card } from './blocks.js';
import { callFace } from './call.js';
import { changesCard } from './changes.js';
import { stepLine, wakingLine } from './live-line.js';
import { replyCard } from './notices.js';
import { restOfBody } from './pull-request.js';
import { SAMPLE_CHANGES, SAMPLE_COMMAND, sampleCall, sampleConnectorCall } from './sample-access.js';
import { GRANT_SAMPLES } from './sample-grants.js';
import { HEALTH_SAMPLES } from './sample-health.js';
import { HISTORY_SAMPLES } from './sample-history.js';
import { HOME_SAMPLES } from './sample-home.js';
import { HOME_PLAN_SAMPLES } from './sample-home-plans.js';
import { CONNECTION_SAMPLES } from './sample-connections.js';
import { BOT_SAMPLES } from './sample-bots.js';
import { CONFIG_SAMPLES } from './sample-config.js';
import { CONNECTOR_SAMPLES } from './sample-connectors.js';
import { LEDGER_SAMPLES } from './sample-ledger.js';
import { MEMORY_SAMPLES } from './sample-memory.js';
import { MODEL_SAMPLES } from './sample-models.js';
import { PLAN_CARD_SAMPLES } from './sample-plans.js';
import { PROJECT_SAMPLES } from './sample-projects.js';
import { ANSWERING_SAMPLES, QUESTION_CARDS } from './sample-questions.js';
import { READINESS_SAMPLES } from './sample-readiness.js';
import { ROUTINE_SAMPLES } from './sample-routines.js';
import { ACCOUNT_SECTIONS, SIGN_IN_CARDS } from './sample-sign-in.js';
import { SUBSCRIPTION_SAMPLES } from './sample-subscriptions.js';
import { USAGE_SAMPLES } from './sample-usage.js';
import { sampleApproval, sampleDraft, samplePullRequest, sampleTask } from './sample-work.js';
import { WORKSPACE_SAMPLES } from './sample-workspaces.js';
import { TAKE_OVER_CARDS, TAKE_OVER_ROW } from './sample-take-over.js';
import { taskCard } from './task.js';
import { reportCard } from './verdict.js';
import { doneModal, nextStepModal, waitingModal } from './waiting.js';
import { building, workingJob } from './sample-setup.js';
import { linkMessage, linkModal } from './watch.js';
import { writingBlocks } from './writing.js';

export interface Sample {
  name: string;
  surface: 'message' | 'modal' | 'home';
  blocks: KnownBlock[];
}

/** One sample for each form of a card that has blocks. */
const formsOf = (name: string, card: Card): Sample[] =>
  card.flatMap((form, index): Sample[] =>
    'blocks' in form && form.blocks?.length
      ? [{ name: index ? `${name}, plain form` : name, surface: 'message', blocks: form.blocks }]
      : [],
  );

const asked = { asker: 'Engineer', body: 'Adds a footer to every page.' };
const where = { project: 'shop' };
const result = { succeeded: true, summary: 'Pushed footer.', url: samplePullRequest.url };
const verdict = { jobId: 'job', result: 'pass', summary: 'The tests pass.', sha: samplePullRequest.sha } as const;
const doneTask = sampleTask({ status: 'done', stage: 'done', pullRequest: samplePullRequest, verdict });
const findings = {
  conditions: [{ text: 'It has a footer.', answer: { met: true, evidence: 'The page shows it.' } }],
  changes: [{ kind: 'test', path: 'test/footer.test.js', change: 'added' } as const],
  changeCount: 1,
  notes: 'All 4 tests pass.',
};
const link = { url: 'http://127.0.0.1:7400/open#token', title: 'Add a footer', seconds: 300, local: true };
const askingTask = sampleTask({ status: 'needs_input', stage: 'needs-input', question: 'Which colour?' });

/** An example of every card, modal and Home section. `doctor --live` has Slack validate each. */
export const SAMPLES: Sample[] = [
  ...formsOf('push waiting for approval', approvalCard(sampleApproval(), asked)),
  ...formsOf('push that has landed', approvalCard(sampleApproval({ status: 'granted', result }), asked)),
  ...formsOf('push that waits for resume', approvalCard(sampleApproval({ status: 'granted', deferred: true }), asked)),
  ...formsOf('pull request waiting for approval', approvalCard(sampleApproval({ action: sampleDraft }), asked)),
  ...restOfBody('A long description.\n'.repeat(600))
    .slice(0, 1)
    .flatMap((card) => formsOf('rest of a description', card)),
  ...formsOf('task at work', taskCard(sampleTask(), where)),
  ...formsOf('task that is setting up', taskCard(sampleTask({ jobs: [workingJob] }), { ...where, steps: [building] })),
  ...formsOf('task with a question', taskCard(askingTask, where)),
  ...formsOf(
    'task whose push failed',
    taskCard(sampleTask({ unpushed: { reason: 'GitHub refused it.' }, jobs: [] }), where),
  ),
  ...formsOf('task that is done', taskCard(doneTask, where)),
  ...formsOf("verifier's report", reportCard(doneTask, verdict, findings)),
  ...QUESTION_CARDS.flatMap(([name, card]) => formsOf(name, card)),
  ...ANSWERING_SAMPLES,
  ...TAKE_OVER_CARDS.flatMap(([name, card]) => formsOf(name, card)),
  TAKE_OVER_ROW,
  ...formsOf(
    'command waiting for approval',
    approvalCard(sampleApproval({ action: sampleCall }), { ...asked, body: SAMPLE_COMMAND }),
  ),
  ...callFace(sampleCall, SAMPLE_COMMAND).rest.flatMap((card) => formsOf('rest of a command', card)),
  ...formsOf(
    'change through a connector',
    approvalCard(sampleApproval({ action: sampleConnectorCall }), { ...asked, body: '{ "title": "Add a footer" }' }),
  ),
  ...formsOf("a turn's changes", changesCard(SAMPLE_CHANGES)),
  { name: 'access mode', surface: 'modal', blocks: accessModal({ id: 'bot', name: 'Chief of Staff' }, 'auto').blocks },
  ...WORKSPACE_SAMPLES,
  ...GRANT_SAMPLES,
  ...BOT_SAMPLES,
  ...PROJECT_SAMPLES,
  ...MODEL_SAMPLES,
  ...CONNECTION_SAMPLES,
  ...MEMORY_SAMPLES,
  ...CONFIG_SAMPLES,
  ...CONNECTOR_SAMPLES,
  ...SIGN_IN_CARDS.flatMap(([name, card]) => formsOf(name, card)),
  ...ACCOUNT_SECTIONS.map(([name, blocks]): Sample => ({ name, surface: 'home', blocks })),
  ...USAGE_SAMPLES,
  ...ROUTINE_SAMPLES,
  ...SUBSCRIPTION_SAMPLES,
  ...formsOf(
    'tool step',
    stepLine({ number: 3, tool: 'bash', detail: 'npm test' }, { kind: 'conversation', id: 'thread' }),
  ),
  ...formsOf('link to a page', [linkMessage(link)]),
  { name: 'link to a page, from Home', surface: 'modal', blocks: linkModal(link).blocks },
  ...formsOf('waking', wakingLine()),
  ...formsOf('reply', replyCard('The footer is **done**.')),
  ...HOME_SAMPLES,
  ...HOME_PLAN_SAMPLES,
  ...HEALTH_SAMPLES,
  ...LEDGER_SAMPLES,
  ...READINESS_SAMPLES,
  ...HISTORY_SAMPLES,
  ...PLAN_CARD_SAMPLES,
  { name: 'one moment', surface: 'modal', blocks: waitingModal().blocks },
  { name: 'done', surface: 'modal', blocks: doneModal().blocks },
  { name: 'next step', surface: 'modal', blocks: nextStepModal().blocks },
  { name: 'repo writing, on', surface: 'home', blocks: writingBlocks(undefined) },
  {
    name: 'repo writing, paused',
    surface: 'home',
    blocks: writingBlocks({ paused: true, by: 'U0000000002', at: '2026-01-05T09:30:00Z' }),
  },
];
