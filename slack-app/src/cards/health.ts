import type { Button, KnownBlock } from '@slack/types';
import { HEALTH_LIMITS, HealthState, worstOf } from '#contracts';
import type { HealthPart, HealthSubject, ServiceIcon } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, section, type Card, type Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { counted, dateAndTime, escaped, inert, oneLine } from './text.js';

export const HEALTH_ACTIONS = {
  refresh: 'health.refresh',
  add: 'health.add',
  open: 'health.open',
  history: 'health.history',
  test: 'health.test',
  addEnvironment: 'health.add-environment',
  editEnvironment: 'health.edit-environment',
  save: 'health.save',
  rename: 'health.rename',
  remove: 'health.remove',
  ask: 'health.ask',
} as const;

/** The buttons of one block need an action id each. */
export const ASK_ACTIONS = Array.from({ length: HEALTH_LIMITS.environments }, (_, place) => `health.ask.${place}`);

export const STATES: Record<HealthState, { label: string; mark: string }> = {
  healthy: { label: 'Healthy', mark: '🟢' },
  slow: { label: 'Slow', mark: '🟡' },
  down: { label: 'Down', mark: '🔴' },
  unknown: { label: 'Could not check', mark: '⚪' },
};

export const ICONS: Record<ServiceIcon, { label: string; mark: string }> = {
  web: { label: 'Web app', mark: '🌐' },
  api: { label: 'API', mark: '🔌' },
  database: { label: 'Database', mark: '💾' },
  auth: { label: 'Sign-in', mark: '🔑' },
  queue: { label: 'Queue', mark: '📬' },
  cloud: { label: 'Cloud', mark: '☁️' },
};

export const shownName = (name: string): string => escaped(oneLine(name), 100);
export const partValue = (subject: { id: string }, part: { id: string }): string => `${subject.id}.${part.id}`;

/** What has no result yet is not healthy. */
const stateOf = (parts: HealthPart[]): HealthState =>
  worstOf(parts.map(({ latest }) => latest?.state ?? 'unknown')) ?? 'unknown';

const isAwaited = (parts: HealthPart[]): boolean =>
  stateOf(parts) === 'unknown' && !parts.some(({ latest }) => latest?.state === 'unknown');

export function worstFirst(subjects: HealthSubject[]): HealthSubject[] {
  const rank = ({ parts }: HealthSubject): number => HealthState.options.indexOf(stateOf(parts));
  return subjects.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}

const HEADLINES: Record<HealthState, string> = {
  healthy: 'Everything is healthy',
  slow: 'Something is slow',
  down: 'Something is down',
  unknown: 'Something could not be checked',
};

export function headlineOf(subjects: HealthSubject[]): string {
  const parts = subjects.flatMap((subject) => subject.parts);
  if (!parts.length) return 'Nothing to check yet';
  const state = stateOf(parts);
  return `${STATES[state].mark} ${isAwaited(parts) ? 'Not everything has been checked yet' : HEADLINES[state]}`;
}

export function partLine({ name, latest, checking }: HealthPart): string {
  const start = `${STATES[latest?.state ?? 'unknown'].mark} *${shownName(name)}*`;
  if (!latest) return `${start}  ${checking ? 'Checking…' : 'Not checked yet'}`;
  const when = `Checked ${dateAndTime(latest.at)}${checking ? ', checking again…' : ''}`;
  return `${start}  ${STATES[latest.state].label}: ${escaped(latest.detail, 200)}  ·  ${when}`;
}

export const subjectTitle = ({ icon, name, parts }: HealthSubject): string =>
  `${ICONS[icon].mark} *${shownName(name)}*${isAwaited(parts) ? '' : `  ·  ${STATES[stateOf(parts)].label}`}`;

const subjectText = (subject: HealthSubject): string =>
  [subjectTitle(subject), ...subject.parts.map(partLine)].join('\n');

const askButtons = (subject: HealthSubject): Button[] =>
  subject.parts
    .filter(({ latest }) => latest && latest.state !== 'healthy')
    .map((part, place) => {
      const label = subject.parts.length > 1 ? `Ask my bot: ${inert(oneLine(part.name))}` : 'Ask my bot';
      return button(clip(label, 75), ASK_ACTIONS[place] ?? '', { value: partValue(subject, part) });
    });

export const subjectRow = (subject: HealthSubject): KnownBlock[] => [
  section(subjectText(subject)),
  buttons(
    ...askButtons(subject),
    button('History', HEALTH_ACTIONS.history, { value: subject.id }),
    ...(subject.kind === 'service' ? [button('Edit', HEALTH_ACTIONS.open, { value: subject.id })] : []),
  ),
];

export const healthHeading = (subjects: HealthSubject[]): KnownBlock[] => [
  section(`*${headlineOf(subjects)}*`),
  buttons(
    ...(subjects.length ? [button('Refresh', HEALTH_ACTIONS.refresh)] : []),
    button('Add service', HEALTH_ACTIONS.add),
  ),
];

export const HEALTH_LISTS = [
  {
    id: 'service',
    title: 'Services',
    empty: 'No services yet. Add the health URL of one that you run, for each environment that it runs in.',
  },
  {
    id: 'connection',
    title: 'Connections',
    empty: 'Connect Google Cloud, Dynatrace or Looker under Tools, and it is checked every 5 minutes.',
  },
] as const;

/** The answer to `health`. What does not fit in a message is the healthiest. */
export function healthCard(subjects: HealthSubject[]): Card<Text> {
  if (!subjects.length) return [{ text: 'Nothing to check yet. Add a service under *Health*, in my Home tab.' }];
  const headline = headlineOf(subjects);
  const sorted = worstFirst(subjects);
  let room = LIMITS.blocksText - 500;
  const rows = sorted
    .map((subject) => {
      const asks = askButtons(subject);
      return [section(subjectText(subject)), ...(asks.length ? [buttons(...asks)] : [])];
    })
    .filter((row, place) => (room -= JSON.stringify(row).length) >= 0 && place < 20);
  const left = sorted.length - rows.length;
  const more = left ? [context(`And ${counted(left, 'other')}, under *Health* in my Home tab.`)] : [];
  return [
    { text: headline, blocks: [section(`*${headline}*`), ...rows.flat(), ...more] },
    { text: [headline, ...sorted.slice(0, 20).map(subjectTitle)].join('\n') },
  ];
}
