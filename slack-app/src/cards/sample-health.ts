import type { HealthPart, HealthState, HealthSubject } from '#contracts';
import { askedCard, askedModal, askForm, environmentForm, newServiceForm, renameForm } from './health-forms.js';
import { historyModal, removedModal, serviceModal } from './health-modals.js';
import { healthCard, healthHeading, subjectRow } from './health.js';
import type { Sample } from './samples.js';

const at = '2030-01-31T09:00:00.000Z';
const down = { at, state: 'down', detail: 'Answered 503 and reports DOWN' } as const;

const environment = (name: string, latest?: HealthPart['latest']): HealthPart => ({
  id: name,
  name,
  latest,
  checking: false,
  address: { url: `https://${name}.example.org/actuator/health`, auth: 'bearer' },
});

const preprod = environment('preprod', down);
const service: HealthSubject = {
  id: 'meta',
  kind: 'service',
  name: 'Meta',
  icon: 'database',
  parts: [
    environment('prod', { at, state: 'healthy', detail: '200 · UP · 84 ms' }),
    preprod,
    environment('int', { at, state: 'slow', detail: 'Answered in 2.5 s, over the 2 s limit' }),
    environment('dev'),
  ],
};

const hours = Array.from({ length: 24 }, (_, hour): HealthState | null => (hour % 5 ? 'healthy' : null));
const history = { name: 'preprod', hours: hours.with(23, 'down'), checks: 20, healthy: 19, changes: [down] };

const modals = {
  'service to check': serviceModal(service),
  'removed service': removedModal(),
  'history of checks': historyModal(service, [history]),
  'new service': newServiceForm('meta', 'prod'),
  'environment of a service': environmentForm(service, 'prod'),
  'name of a service': renameForm(service),
  'question about health': askForm('ask', [{ id: 'scout', name: 'Scout' }], service, preprod, down),
  'question about health, sent': askedModal('Scout'),
};

export const HEALTH_SAMPLES: Sample[] = [
  { name: 'Health tab', surface: 'home', blocks: [...healthHeading([service]), ...subjectRow(service)] },
  { name: 'answer to health', surface: 'message', blocks: healthCard([service])[0].blocks ?? [] },
  { name: 'question from Health', surface: 'message', blocks: askedCard('Please look into Meta').blocks ?? [] },
  ...Object.entries(modals).map(([name, { blocks }]): Sample => ({ name, surface: 'modal', blocks })),
];
