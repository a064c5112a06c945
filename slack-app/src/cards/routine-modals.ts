import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import { localTime, ROUTINE_LIMITS, type RoutineView } from '#contracts';
import { clip } from '#platform';
import { ROUTINE_ACTIONS, routinePassage } from './routines.js';
import { oneLine } from './text.js';
import { plain } from './workspaces.js';

const FIELDS = {
  name: { label: 'Name', hint: 'Such as Morning digest.', max: ROUTINE_LIMITS.nameChars },
  prompt: {
    label: 'What to do',
    hint: 'Each run starts a new conversation, so say all that it needs to know.',
    max: ROUTINE_LIMITS.promptChars,
  },
  cron: {
    label: 'Repeat',
    hint: 'In cron: minute, hour, day, month, weekday. 0 9 * * mon-fri is 09:00 on weekdays.',
    max: 200,
  },
  at: { label: 'Or run once', hint: 'A date and time, such as 2030-01-31 09:00.', max: 100 },
  zone: { label: 'Time zone', hint: 'Such as Europe/Paris.', max: 100 },
};
type Field = keyof typeof FIELDS;

const inputs = (initial: Partial<Record<Field, string>>): InputBlock[] =>
  (Object.keys(FIELDS) as Field[]).map((id) => ({
    type: 'input',
    block_id: id,
    optional: id !== 'name' && id !== 'prompt',
    label: plain(FIELDS[id].label),
    hint: plain(FIELDS[id].hint),
    element: {
      type: 'plain_text_input',
      action_id: id,
      multiline: id === 'prompt',
      max_length: FIELDS[id].max,
      ...(initial[id] && { initial_value: initial[id] }),
    },
  }));

const form = (title: string, callback_id: string, routineId: string, blocks: KnownBlock[]): ModalView => ({
  type: 'modal',
  callback_id,
  private_metadata: routineId,
  title: plain(title),
  submit: plain('Save'),
  close: plain('Cancel'),
  blocks,
});

/** The id comes with the form, so that one sent twice makes one routine. */
export function newRoutineModal(routineId: string, bots: { id: string; name: string }[], zone: string): ModalView {
  const options = bots.map(({ id, name }) => ({ value: id, text: plain(clip(oneLine(name), 75)) }));
  const element = { type: 'static_select', action_id: 'bot', options, initial_option: options[0] } as const;
  const bot: InputBlock = { type: 'input', block_id: 'bot', label: plain('Bot'), element };
  return form('New routine', ROUTINE_ACTIONS.create, routineId, [bot, ...inputs({ zone })]);
}

export function editRoutineModal({ routineId, name, prompt, schedule }: RoutineView): ModalView {
  const when = schedule.kind === 'cron' ? { cron: schedule.cron } : { at: localTime(schedule.at, schedule.zone) };
  return form('Edit routine', ROUTINE_ACTIONS.edit, routineId, inputs({ name, prompt, zone: schedule.zone, ...when }));
}

export const savedRoutineModal = (routine: RoutineView): ModalView => ({
  type: 'modal',
  title: plain('Routine saved'),
  close: plain('Done'),
  blocks: [routinePassage(routine)],
});
