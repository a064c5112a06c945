import type { Readiness } from '#contracts';
import { samplePullRequest as pullRequest, sampleTask } from './sample-work.js';
import type { Sample } from './samples.js';
import { taskCard } from './task.js';

const { sha, number } = pullRequest;
const since = '2026-01-05T09:30:00Z';
const running: Readiness = { sha, checks: 'running', names: ['ci'], merge: 'clean', base: 'main', firstSeenAt: since };

const cardOf = (name: string, fields: Parameters<typeof sampleTask>[0]): Sample => ({
  name,
  surface: 'message',
  blocks: taskCard(sampleTask({ pullRequest, ...fields }), { project: 'shop' })[0].blocks ?? [],
});

export const READINESS_SAMPLES: Sample[] = [
  cardOf('task waiting for checks', { stage: 'verified', readiness: running, awaiting: { then: 'done', since } }),
  cardOf('task with a failed check and a conflict', {
    readiness: { ...running, checks: 'failed', merge: 'conflict', partial: true },
    verdictCheck: { jobId: 'v', sha, refused: 'The GitHub App lacks write access to Checks.' },
  }),
  cardOf('merged task', {
    status: 'merged',
    stage: 'merged',
    ending: { number, sha, state: 'merged', mergedBy: 'ada' },
  }),
];
