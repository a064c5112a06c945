import { historyCard, historyModal, type HistoryPage } from './history.js';
import { samplePullRequest } from './sample-work.js';
import type { Sample } from './samples.js';

export const sampleHistory: HistoryPage = {
  task: {
    id: 'task',
    number: 1,
    title: 'Add a footer',
    repo: 'acme/shop',
    projectId: 'shop',
    project: 'shop',
    status: 'done',
    pullRequest: samplePullRequest.url,
  },
  usage: { calls: 9, estimatedCalls: 0, input: 41_000, output: 900, cached: 30_000 },
  total: 100,
  page: 1,
  timeZone: 'Europe/London',
  entries: [
    {
      number: 31,
      at: '2026-01-05T09:30:00Z',
      actor: { kind: 'person', name: 'Ada' },
      text: 'Ada approved the pull request',
      cause: 30,
      type: 'approval.answered',
      sequence: 200,
    },
  ],
};

export const HISTORY_SAMPLES: Sample[] = [
  ...historyCard(sampleHistory).map(({ blocks = [] }, index): Sample => ({
    name: `a task's history${index ? ', plain form' : ''}`,
    surface: 'message',
    blocks,
  })),
  { name: "later page of a task's history", surface: 'modal', blocks: historyModal(sampleHistory).blocks },
];
