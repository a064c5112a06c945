import type { Button, KnownBlock } from '@slack/types';
import { HEALTH_LIMITS, type HealthHistory, type HealthPart, type HealthSubject } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import type { Modal } from './config.js';
import { HEALTH_ACTIONS, partLine, partValue, shownName, STATES, subjectTitle } from './health.js';
import { counted, dateAndTime, escaped } from './text.js';
import { plain } from './workspaces.js';

/** A query may hold a key. */
export function withoutQuery(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

const removing = (label: string, value: string, what: string): Button =>
  button(label, HEALTH_ACTIONS.remove, {
    value,
    style: 'danger',
    confirm: {
      title: plain(`Remove this ${what}?`),
      text: plain('Its saved secrets and its checks are deleted with it.'),
      confirm: plain('Remove'),
      deny: plain('Keep it'),
    },
  });

function addressLine({ url, auth, header }: NonNullable<HealthPart['address']>): string {
  const credential = { none: 'No authentication', bearer: 'Bearer token: Saved', header: `${header}: Saved` }[auth];
  return `${escaped(withoutQuery(url), 300)}  ·  ${credential}`;
}

export function serviceModal(service: HealthSubject): Modal {
  const { id: value, parts } = service;
  const rowOf = (part: HealthPart): KnownBlock[] => [
    { type: 'divider' },
    section(partLine(part)),
    ...(part.address ? [context(addressLine(part.address))] : []),
    buttons(
      button('Test', HEALTH_ACTIONS.test, { value: partValue(service, part) }),
      button('Edit', HEALTH_ACTIONS.editEnvironment, { value: partValue(service, part) }),
      ...(parts.length > 1 ? [removing('Remove', partValue(service, part), 'environment')] : []),
    ),
  ];
  const hasRoom = parts.length < HEALTH_LIMITS.environments;
  return {
    type: 'modal',
    title: plain('Service'),
    close: plain('Done'),
    blocks: [
      section(subjectTitle(service)),
      ...parts.flatMap(rowOf),
      { type: 'divider' },
      buttons(
        ...(hasRoom ? [button('Add environment', HEALTH_ACTIONS.addEnvironment, { value })] : []),
        button('Rename', HEALTH_ACTIONS.rename, { value }),
        removing('Remove service', value, 'service'),
      ),
    ],
  };
}

export const removedModal = (): Modal => ({
  type: 'modal',
  title: plain('Service removed'),
  close: plain('Done'),
  blocks: [section('It is gone, with its secrets and its checks.')],
});

const NO_CHECK = '▫️';

function historyBlocks({ name, hours, checks, healthy, changes }: HealthHistory): KnownBlock[] {
  if (!checks) return [section(`*${shownName(name)}*\nNo checks in the last 24 hours.`)];
  const strip = hours.map((state) => (state ? STATES[state].mark : NO_CHECK)).join('');
  const lines = changes.map(
    ({ at, state, detail }) => `${dateAndTime(at)}  ${STATES[state].label}: ${escaped(detail, 200)}`,
  );
  return [
    section(`*${shownName(name)}*  ·  Healthy in ${healthy} of ${counted(checks, 'check')}`),
    context(strip),
    context(lines.join('\n')),
  ];
}

export const historyModal = (subject: HealthSubject, parts: HealthHistory[]): Modal => ({
  type: 'modal',
  title: plain('The last 24 hours'),
  close: plain('Close'),
  blocks: [
    section(subjectTitle(subject)),
    context(
      `A mark for each hour, oldest first, shows its worst check. ${NO_CHECK} had none. Under them are the latest changes.`,
    ),
    ...parts.flatMap((part): KnownBlock[] => [{ type: 'divider' }, ...historyBlocks(part)]),
  ],
});
