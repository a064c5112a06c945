import { isClosed, Refusal } from '#contracts';
import type { Handoff, HandoffEvent, HandoffView, RecordFollowUp, RecordHandoff } from '#contracts';
import type { Decider } from '#eventing';

export const handoff: Decider<Handoff, RecordHandoff | RecordFollowUp, HandoffEvent> = {
  name: 'handoff',
  decide(state, { type, data }) {
    if (type === 'handoff.record') return state ? [] : [{ type: 'handoff.made', data }];
    if (!state) throw new Refusal('unknown-handoff', 'There is no such handoff.');
    return [{ type: 'handoff.followed-up', data: { ...data, taskId: state.taskId } }];
  },
  evolve: (state, { type, data }) => (type === 'handoff.made' ? data : state),
};

const sameWords = (a: string | undefined, b: string | undefined): boolean =>
  a?.trim().replace(/\s+/g, ' ') === b?.trim().replace(/\s+/g, ' ');

export function objectionToFollowUp({ origin, task }: HandoffView, answering: string | undefined): Refusal | undefined {
  if (isClosed(task.status)) {
    return new Refusal('task-closed', `Task #${task.number} is ${task.status}. New work needs a new handoff.`);
  }
  if (origin.kind !== 'bot' || sameWords(task.question, answering || undefined)) return undefined;
  // An answer meant for one question must not be taken as the answer to another.
  const advice = task.question
    ? `The project is asking ${JSON.stringify(task.question)}. Check that the message answers it, and pass it as question.`
    : 'The project is not asking anything now. If the message still applies, send it with no question.';
  return new Refusal('other-question', advice);
}
