import type { ApprovalView, DraftPullRequest, Push, TaskView } from '#contracts';

const sha = '3f9c1ab'.padEnd(40, '0');
const repo = 'acme/shop';

export const samplePush: Push = {
  kind: 'push',
  repo,
  refs: [{ ref: 'refs/heads/footer', to: sha, rewritesHistory: false }],
  commits: [{ sha, subject: 'Add a footer' }],
  commitCount: 1,
  files: [{ path: 'package.json', added: 4, removed: 1 }],
  fileCount: 1,
  added: 4,
  removed: 1,
  sensitivePaths: ['package.json'],
};

export const sampleDraft: DraftPullRequest = {
  kind: 'pull-request',
  repo,
  head: 'footer',
  base: 'main',
  sha,
  title: 'Add a footer',
  body: 'shop.body',
};

export const samplePullRequest = { number: 2, url: `https://github.com/${repo}/pull/2`, sha };

export const sampleApproval = (fields: Partial<ApprovalView> = {}): ApprovalView => ({
  id: 'approval',
  turn: {
    id: 'turn',
    conversationId: 'conversation',
    agent: { kind: 'bot', botId: 'bot' },
    computerId: 'computer',
    requester: 'U0000000001',
    prompt: 'bot.prompt',
    audience: { kind: 'task', taskId: 'task' },
  },
  action: samplePush,
  parkAt: '2026-01-01T00:00:20.000Z',
  expiresAt: '2026-01-15T00:00:00.000Z',
  status: 'pending',
  parked: false,
  ...fields,
});

export const sampleTask = (fields: Partial<TaskView> = {}): TaskView => ({
  id: 'task',
  projectId: 'shop',
  conversationId: 'conversation',
  number: 1,
  repo,
  branch: 'footer',
  title: 'Add a footer',
  acceptance: 'Every page shows it.',
  requester: 'U0000000001',
  status: 'in_progress',
  stage: 'working',
  details: [],
  jobs: [],
  openCards: [],
  openSteps: [],
  closedCards: [],
  openLandings: [],
  landingsBegun: 0,
  automaticSteps: 0,
  verdictIsStale: false,
  ...fields,
});
