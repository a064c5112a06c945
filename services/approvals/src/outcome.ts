import type { Approval } from '#contracts';
import { callOutcome } from './outcomes/call.js';
import { questionOutcome } from './outcomes/question.js';
import { screenWaitOutcome, takeOverOutcome } from './outcomes/screen.js';
import { writeOutcome } from './outcomes/write.js';

/**
 * What came of it, worded for the agent. Nothing while more is still to happen. These words are stored in the log,
 * so the person's reply is not among them: it follows them when they are delivered.
 */
export function outcomeOf(card: Approval): string | undefined {
  const { action, status, reply } = card;
  if (action.kind === 'question') return questionOutcome(card);
  if (action.kind === 'take-over') return takeOverOutcome(card);
  if (action.kind === 'screen-wait') return screenWaitOutcome(card);
  const note = action.kind === 'call' ? callOutcome(action, card) : writeOutcome(action, card);
  return status === 'denied' && reply
    ? `${note} They gave this reason. If it asks for changes, make them and ask again:`
    : note;
}
