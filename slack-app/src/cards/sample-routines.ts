import type { RoutineView } from '#contracts';
import { editRoutineModal, newRoutineModal, savedRoutineModal } from './routine-modals.js';
import { confirmationCard, routinesCard } from './routine-notices.js';
import { failedRoutineRow, newRoutineButton, routineRow } from './routines.js';
import type { Sample } from './samples.js';

const at = '2026-01-05T09:00:00.000Z';
const url = 'https://acme.slack.com/archives/D0000000001/p1';

export const sampleRoutine = (fields: Partial<RoutineView> = {}): RoutineView => ({
  routineId: 'digest',
  owner: 'U0000000002',
  botId: 'chief',
  botName: 'Chief of Staff',
  name: 'Morning digest',
  prompt: 'Sum up what changed in the shop.',
  schedule: { kind: 'cron', cron: '0 9 * * *', zone: 'UTC' },
  scheduleInWords: 'At 09:00, every day (UTC)',
  nextAt: at,
  nextRuns: [at, '2026-01-06T09:00:00.000Z', '2026-01-07T09:00:00.000Z'],
  waiting: false,
  runs: 0,
  failures: 0,
  ...fields,
});

export const sampleOrigin = {
  thread: { channel: 'D0000000001', ts: '1.0' },
  conversationId: 'c',
  computerId: 'bot-chief',
};

const routine = sampleRoutine();
const check = sampleRoutine({ routineId: 'deploy', name: 'Watch the deploy', origin: sampleOrigin });
const failed = sampleRoutine({ paused: 'failures', last: { runId: 'run', status: 'failed', reason: 'No model.', at } });

export const ROUTINE_SAMPLES: Sample[] = [
  {
    name: 'routines in App Home',
    surface: 'home',
    blocks: [...failedRoutineRow(failed, url), ...routineRow(routine, url), ...routineRow(check), newRoutineButton()],
  },
  ...Object.entries({
    'new routine': newRoutineModal('digest', [{ id: 'chief', name: 'Chief of Staff' }], 'UTC'),
    'editing a routine': editRoutineModal(routine),
    'saved routine': savedRoutineModal(routine),
  }).map(([name, { blocks }]) => ({ name, surface: 'modal', blocks }) as Sample),
  ...Object.entries({
    'routine made by a bot': confirmationCard(routine, 'created'),
    'check made by a bot': confirmationCard(check, 'scheduled'),
    'list of routines': routinesCard([routine, check], { here: false }),
  }).map(([name, [{ blocks = [] }]]): Sample => ({ name, surface: 'message', blocks })),
];
