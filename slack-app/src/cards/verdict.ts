import type { KnownBlock } from '@slack/types';
import { examChangeLine, isStaleIn, isTestsOnly, reportPageId, shortSha, standingOfCondition } from '#contracts';
import type { Findings, TaskView, Verdict } from '#contracts';
import { clip } from '#platform';
import { button, buttons, firstLines, richText, span, type Card, type Line, type Text } from './blocks.js';
import { escaped, oneLine } from './text.js';
import { PAGES } from './watch.js';

const VERDICTS: Record<Verdict['result'], string> = {
  pass: 'The verifier passed',
  issues: 'The verifier found issues in',
  blocked: 'The verifier could not check',
};

function headline(task: TaskView, verdict: Verdict): Line {
  return [
    span(`${VERDICTS[verdict.result]} `, 'bold'),
    span(shortSha(verdict.sha), 'code'),
    ...(isTestsOnly(verdict) ? [span(' · tests only')] : []),
    ...(isStaleIn(task, verdict) ? [span(' · '), span('stale', 'bold'), span(': the branch has moved since')] : []),
  ];
}

const reportButton = (task: TaskView, { jobId }: Verdict): KnownBlock =>
  buttons(button('Report', PAGES.link, { value: `report:${reportPageId(task, jobId)}` }));

/** The latest verdict, on its task's card. */
export function verdictBlocks(task: TaskView): KnownBlock[] {
  const { verdict } = task;
  if (!verdict) return [];
  const finding = richText({ lines: [headline(task, verdict)], quote: verdict.summary });
  return task.deletedProject ? [finding] : [finding, reportButton(task, verdict)];
}

function findingBlocks({ conditions, changes, changeCount, notes }: Findings): KnownBlock[] {
  const room = Math.floor(3000 / conditions.length);
  const answers = conditions.map((one) =>
    richText({
      lines: [[span(`${standingOfCondition(one)}: `, 'bold'), span(clip(oneLine(one.text), room))]],
      quote: one.answer && clip(one.answer.evidence, room),
    }),
  );
  const lines = changes.map((change) => [span(examChangeLine(change))]);
  return [
    ...answers,
    ...(changeCount
      ? [richText({ heading: 'Changes to tests and instructions', lines: firstLines(lines, changeCount, 800) })]
      : []),
    ...(notes ? [richText({ heading: "The verifier's notes", quote: clip(notes, 1000) })] : []),
  ];
}

/** A verdict's own message in the task's thread. */
export function reportCard(task: TaskView, verdict: Verdict, findings?: Findings): Card<Text> {
  const line = headline(task, verdict);
  const text = `Report on task #${task.number}. ${line.map((piece) => piece.text).join('')}`;
  const blocks = [
    richText({ heading: `Report on task #${task.number}`, lines: [line], quote: verdict.summary }),
    ...(findings ? findingBlocks(findings) : []),
    reportButton(task, verdict),
  ];
  return [
    { text, blocks },
    { text: `${text}\n${escaped(verdict.summary, 2500)}`, blocks: [] },
  ];
}
