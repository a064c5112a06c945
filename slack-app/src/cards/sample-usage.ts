import type { WorkspaceUsage } from '#contracts';
import { capCard, capsModal, raiseModal } from './caps.js';
import type { Sample } from './samples.js';
import { usageBlocks, usageModal } from './usage.js';

const [owner, personId] = ['U0000000002', 'U0000000003'];
const usage = { calls: 14, estimatedCalls: 1, input: 1_020_000, output: 9400, cached: 810_000 };
const periods = { today: usage, month: usage };
const workspace: WorkspaceUsage = {
  id: 'acme',
  name: 'Acme',
  owner,
  caps: { workspace: 5_000_000, member: 1_000_000 },
  total: periods,
  projects: [{ name: 'shop', ...periods }],
  members: [{ personId, raisedTo: 2_000_000, ...periods }],
};
const workspaces = Array.from({ length: 5 }, () => workspace);
const standing = { workspaceId: 'acme', workspaceName: 'Acme', owner, personId, day: '2026-01-05', used: 1_029_400 };

export const USAGE_SAMPLES: Sample[] = [
  {
    name: 'usage in App Home',
    surface: 'home',
    blocks: usageBlocks(owner, { own: periods, routines: [{ name: 'Morning digest', ...periods }], workspaces }, 'UTC'),
  },
  ...Object.entries({
    'all usage': usageModal(owner, workspaces, 1),
    'daily caps': capsModal(workspace, 'UTC'),
    'raising a cap': raiseModal('{}'),
  }).map(([name, { blocks }]) => ({ name, surface: 'modal', blocks }) as Sample),
  ...Object.entries({ 'cap that is reached': 1_000_000, 'cap that was raised': 2_000_000 }).map(
    ([name, limit]): Sample => ({
      name,
      surface: 'message',
      blocks: capCard({ ...standing, limit }, 'UTC').blocks ?? [],
    }),
  ),
];
