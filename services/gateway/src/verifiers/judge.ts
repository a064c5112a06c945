import { z } from 'zod';
import { examChangeLine, Refusal, standingOfCondition, type Findings, type Verdict } from '#contracts';
import { clip } from '#platform';

export const Answer = z.strictObject({
  number: z.number().int().min(1),
  met: z.boolean(),
  evidence: z.string().trim().min(1).max(1000).describe('What you ran or did, and what you saw.'),
});
type Answer = z.infer<typeof Answer>;

type Outcome = Pick<Verdict, 'result' | 'summary'>;

const MAX_SUMMARY = 2000;

const notRecorded = (code: string, why: string): Refusal => new Refusal(code, `No verdict was recorded: ${why}`);

/** Refuses a pass that leaves a condition unanswered or unmet. */
export function answered(conditions: string[], answers: Answer[], result: Verdict['result']): Findings['conditions'] {
  for (const [index, { number }] of answers.entries()) {
    if (number > conditions.length) {
      throw notRecorded('unknown-condition', `there is no condition ${number}. The last is ${conditions.length}.`);
    }
    if (answers.findIndex((other) => other.number === number) < index) {
      throw notRecorded('answered-twice', `condition ${number} is answered twice.`);
    }
  }
  const found = conditions.map((text, index) => {
    const given = answers.find(({ number }) => number === index + 1);
    return { text, answer: given && { met: given.met, evidence: given.evidence } };
  });
  const open = found.flatMap((one, at) =>
    one.answer?.met ? [] : `${at + 1}. ${standingOfCondition(one)}: ${one.text}`,
  );
  if (result === 'pass' && open.length) {
    const rule = 'a pass needs every condition met, with evidence. Check what is left, or report issues or blocked.';
    throw notRecorded('conditions-open', [rule, ...open].join('\n'));
  }
  return found;
}

/** An app that has an address must have been seen. */
export function withEvidence(said: Outcome, seen: { devUrl?: string; screenshots: number }): Outcome {
  if (said.result !== 'pass' || !seen.devUrl || seen.screenshots) return said;
  const summary = `No browser evidence: the verifier passed it with no screenshot of the app. It said: ${said.summary}`;
  return { result: 'blocked', summary: clip(summary, MAX_SUMMARY) };
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
/** Indented, so that Markdown shows the words as they are. */
const asCode = (text: string): string => text.replace(/^/gm, '    ');

export function reportOf({ conditions, changes, changeCount, notes }: Findings): string {
  const more = changeCount > changes.length ? [`and ${changeCount - changes.length} more`] : [];
  return [
    '## Conditions',
    ...conditions.flatMap((one, at) => [
      `**${at + 1}. ${standingOfCondition(one)}:** ${oneLine(one.text)}`,
      ...(one.answer ? [asCode(one.answer.evidence)] : []),
    ]),
    ...(changeCount
      ? ['## Changes to tests and instructions', asCode([...changes.map(examChangeLine), ...more].join('\n'))]
      : []),
    ...(notes ? ["## The verifier's notes", notes] : []),
  ].join('\n\n');
}
