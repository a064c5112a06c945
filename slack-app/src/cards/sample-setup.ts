import type { Job, SetupStep } from '#contracts';

export const workingJob: Job = {
  jobId: 'job',
  kind: 'engineer',
  requester: 'U0000000001',
  commands: {},
  places: 2,
  status: 'working',
  runIds: ['run'],
  notes: [],
  waitsOn: [],
};

export const building: SetupStep = { source: 'stack', name: 'Build', command: 'build api', state: 'running', log: '' };
