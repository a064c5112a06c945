import type { AmendmentView, PlanView, StepOutline } from '#contracts';
import type { ShownAmendment, Words } from './messages.js';
import type { Reader } from './reader.js';
import { wordsOf } from './step.js';

const STATES = { open: 'Open', approved: 'Approved', declined: 'Declined', lapsed: 'Lapsed' };

export function aboutAmendment({ status, proposer: { kind, taskId } }: AmendmentView, plan: PlanView): string {
  const step = [...plan.steps, ...plan.removed].find(({ attempts }) =>
    attempts.some((attempt) => taskId && attempt.taskId === taskId),
  );
  return `${STATES[status]} · from the ${kind}${step ? ` of “${step.title}”` : ''}`;
}

async function outcomeOf(amendment: AmendmentView, plan: PlanView, { nameOf, read }: Reader): Promise<string> {
  const { status, decision, note, whyLapsed } = amendment;
  if (status === 'open') return `${await nameOf(plan.requester)} decides on it in Slack.`;
  if (!decision) return whyLapsed ?? '';
  const name = await nameOf(decision.by);
  const who = decision.policy ? `The policy that ${name} set` : name;
  return `${who} ${status} it${note ? `: ${await read(note)}` : '.'}`;
}

export async function amendmentOf(id: string, plan: PlanView, reader: Reader): Promise<ShownAmendment | undefined> {
  const amendment = plan.amendments.find(({ amendmentId }) => amendmentId === id);
  if (!amendment) return undefined;
  const { inserted, changed, removed, superseded } = amendment.difference;
  const known = [...inserted, ...plan.steps, ...removed];
  const words = async (step: StepOutline): Promise<Words & { title: string }> => {
    const whole = await reader.whole(step);
    // As written: drawn as Markdown, a goal would hide a change to a link's address or to a definition.
    return { ...wordsOf(whole, known), title: step.title, goal: [whole.goal] };
  };
  const remarkOn = (stepId: string): string | undefined => {
    const undone = superseded.find((step) => step.id === stepId);
    if (!undone) return undefined;
    return undone.finished ? 'Its result is kept, and no longer counts.' : 'The work under way is abandoned.';
  };
  const named = new Set([...changed.map(({ after }) => after), ...removed].map((step) => step.id));

  const changes: ShownAmendment['changes'] = [];
  for (const step of inserted) changes.push({ proposal: 'insert', title: step.title, now: await words(step) });
  for (const { before, after } of changed) {
    const [was, now] = [await words(before), await words(after)];
    changes.push({ proposal: 'change', title: after.title, remark: remarkOn(after.id), was, now });
  }
  for (const step of removed) {
    changes.push({ proposal: 'remove', title: step.title, remark: remarkOn(step.id), was: await words(step) });
  }
  for (const step of superseded) {
    if (!named.has(step.id)) changes.push({ proposal: 'redo', title: step.title, remark: remarkOn(step.id) });
  }
  return {
    kind: 'amendment',
    about: aboutAmendment(amendment, plan),
    reason: await reader.read(amendment.reason),
    outcome: await outcomeOf(amendment, plan, reader),
    changes,
  };
}
