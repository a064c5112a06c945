import type { CliRunView, ConnectionView } from '#contracts';
import { connectionForm, connectionRow, runsButton, runsModal } from './connections.js';
import type { Sample } from './samples.js';

const field = { optional: false, multiline: false };
const jira: ConnectionView = {
  name: 'jira',
  title: 'Jira',
  description: 'Work items, boards and sprints.',
  help: 'https://id.atlassian.com/manage-profile/security/api-tokens',
  command: 'acli',
  hasCheck: false,
  fields: [
    { ...field, key: 'site', label: 'Site', kind: 'host', hint: 'Such as acme.atlassian.net' },
    { ...field, key: 'token', label: 'API token', kind: 'secret' },
  ],
  state: 'on',
  values: { site: 'acme.atlassian.net' },
  savedSecrets: ['token'],
};
const run: CliRunView = {
  ...{ id: 'run', personId: 'U0000000001', name: 'jira', botId: 'chief', turnId: 'turn', at: '2026-01-05T09:30:00Z' },
  ...{ words: ['acli', 'jira', 'workitem'], reads: false, exitCode: 1 },
};
const bots = new Map([['chief', 'Chief of Staff']]);

export const CONNECTION_SAMPLES: Sample[] = [
  ...(['off', 'on', 'outdated', 'withdrawn'] as const).map((state): Sample => ({
    name: `connection that is ${state}`,
    surface: 'home',
    blocks: [...connectionRow({ ...jira, state }), runsButton()],
  })),
  { name: 'edit a connection', surface: 'modal', blocks: connectionForm(jira).blocks },
  { name: 'connection runs', surface: 'modal', blocks: runsModal(1, { runs: [run], total: 50 }, bots).blocks },
];
