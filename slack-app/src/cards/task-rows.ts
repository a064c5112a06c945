import type { Button, KnownBlock, ModalView } from '@slack/types';
import { isClosed, QUIET_DAYS, questionIdOf, type NeedyTask, type TaskSummary } from '#contracts';
import { clip } from '#platform';
import { button, buttons, plainSections, richText, section } from './blocks.js';
import { stageLine } from './task.js';
import { dateAndTime, escaped, link, oneLine } from './text.js';
import { confirmed, plain } from './workspaces.js';

export const TASK_ACTIONS = {
  answer: 'task.answer',
  later: 'task.later',
  keep: 'task.keep',
  abandon: 'task.abandon',
} as const;

export type ListedTask = TaskSummary & { project: string; link?: string };

function headline({ project, number, title, link: url }: ListedTask): string {
  return `*${link(url, `${escaped(project, 150)} #${number}`)}*  ${escaped(oneLine(title), 400)}`;
}

const later = ({ id }: TaskSummary): Button => button('Later', TASK_ACTIONS.later, { value: id });

export function taskRow(task: ListedTask): KnownBlock[] {
  const { stage, status, pullRequest, revisitAt } = task;
  const facts = [
    stageLine(stage),
    pullRequest && link(pullRequest.url, `Pull request #${pullRequest.number}`),
    revisitAt && `Revisit ${dateAndTime(revisitAt)}`,
  ];
  const row = section(`${headline(task)}\n${facts.filter(Boolean).join('  ·  ')}`);
  return [isClosed(status) ? row : ({ ...row, accessory: later(task) } as KnownBlock)];
}

const WHY: Record<NeedyTask['why'], string> = {
  question: ':speech_balloon: The project asks you',
  revisit: ':alarm_clock: You wanted to revisit this',
  quiet: `:zzz: Nothing has happened for ${QUIET_DAYS} days`,
};

export function needyTaskRow(task: ListedTask & NeedyTask): KnownBlock[] {
  const { id: value, question, why } = task;
  const abandon = confirmed('Abandon', 'Its jobs stop, and it cannot be opened again. Its pull request stays.');
  return [
    section(`${headline(task)}\n${WHY[why]}`),
    ...(question ? [richText({ quote: clip(question, 600) })] : []),
    buttons(
      question
        ? button('Answer', TASK_ACTIONS.answer, { value, style: 'primary' })
        : button('Still wanted', TASK_ACTIONS.keep, { value }),
      later(task),
      button('Abandon', TASK_ACTIONS.abandon, { value, ...abandon }),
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
