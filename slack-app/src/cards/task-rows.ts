import type { KnownBlock, ModalView } from '@slack/types';
import { isClosed, QUIET_DAYS, questionIdOf, type NeedyTask, type TaskSummary } from '#contracts';
import { clip } from '#platform';
import { button, buttons, plainSections, richText, section } from './blocks.js';
import { readinessFacts } from './readiness.js';
import { stageLine } from './task.js';
import { abandonButton, laterButton, TASK_ACTIONS } from './task-buttons.js';
import { dateAndTime, escaped, link, oneLine } from './text.js';
import { plain } from './workspaces.js';

/** `place` counts from 1 in its project's queue. */
export type ListedTask = TaskSummary & { project: string; link?: string; place?: number; holder?: string };

function headline({ project, number, title, link: url }: ListedTask): string {
  return `*${link(url, `${escaped(project, 150)} #${number}`)}*  ${escaped(oneLine(title), 400)}`;
}

export function taskRow(task: ListedTask, { inLedger = false } = {}): KnownBlock[] {
  const { stage, status, pullRequest, revisitAt, priority, place, holder, override } = task;
  const facts = [
    `${stageLine(stage)}${override ? ' (override)' : ''}`,
    holder && escaped(oneLine(holder), 100),
    priority && '*Priority*',
    place && `Queued, number ${place}`,
    pullRequest && link(pullRequest.url, `Pull request #${pullRequest.number}`),
    ...readinessFacts(task),
    revisitAt && `Revisit ${dateAndTime(revisitAt)}`,
  ];
  const row = section(`${headline(task)}\n${facts.filter(Boolean).join('  ·  ')}`);
  return [inLedger || isClosed(status) ? row : ({ ...row, accessory: laterButton(task) } as KnownBlock)];
}

const WHY: Record<NeedyTask['why'], string> = {
  question: ':speech_balloon: The project asks you',
  revisit: ':alarm_clock: You wanted to revisit this',
  quiet: `:zzz: Nothing has happened for ${QUIET_DAYS} days`,
};

export function needyTaskRow(task: ListedTask & NeedyTask): KnownBlock[] {
  const { id: value, question, why } = task;
  return [
    section(`${headline(task)}\n${WHY[why]}`),
    ...(question ? [richText({ quote: clip(question, 600) })] : []),
    buttons(
      question
        ? button('Answer', TASK_ACTIONS.answer, { value, style: 'primary' })
        : button('Still wanted', TASK_ACTIONS.keep, { value }),
      laterButton(task),
      abandonButton(task),
    ),
  ];
}

/** `nonce` makes a form that is sent twice count once. */
export const answerTaskModal = ({ id, number }: TaskSummary, question: string, nonce: string): ModalView => ({
  type: 'modal',
  callback_id: TASK_ACTIONS.answer,
  private_metadata: [id, questionIdOf(question), nonce].join(':'),
  title: plain(`Task #${number}`),
  submit: plain('Send'),
  close: plain('Cancel'),
  blocks: [
    ...plainSections(question),
    {
      type: 'input',
      block_id: 'answer',
      label: plain('Your answer'),
      element: { type: 'plain_text_input', action_id: 'answer', multiline: true },
    },
  ],
});

export const laterModal = ({ id, number }: TaskSummary, tomorrow: string): ModalView => ({
  type: 'modal',
  callback_id: TASK_ACTIONS.later,
  private_metadata: id,
  title: plain(`Revisit task #${number}`),
  submit: plain('Save'),
  close: plain('Cancel'),
  blocks: [
    {
      type: 'input',
      block_id: 'day',
      optional: true,
      label: plain('Revisit on'),
      hint: plain(
        'It comes back to Needs you at 9:00 that day. Work that is running goes on. Leave it empty for no date.',
      ),
      element: { type: 'datepicker', action_id: 'day', initial_date: tomorrow },
    },
  ],
});
