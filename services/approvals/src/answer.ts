import { deputisedIn, NOT_THE_APPROVER, Refusal, type AnswerApproval, type Approval } from '#contracts';

type Answer = AnswerApproval['data'];

const TOO_LATE = {
  granted: 'This was already approved.',
  denied: 'This was already declined.',
  answered: 'This was already answered. To change your answer, say so in the thread.',
  expired: 'This card has expired, and nothing ran. Ask again in the thread for a new one.',
  withdrawn: 'This card was withdrawn, and nothing ran.',
};

export const noGrant = (): Refusal => new Refusal('no-grant', 'This cannot be approved for a whole task.');

function checkFits({ verdict, reply }: Answer, { action }: Approval): void {
  if (action.kind === 'screen-wait') throw new Refusal('not-a-question', 'This ends when the screen is handed back.');
  if (action.kind === 'take-over') {
    if (verdict === 'granted' || reply) throw new Refusal('not-an-approval', 'Say that you are done, or decline.');
    return;
  }
  const isQuestion = action.kind === 'question';
  if (isQuestion && verdict === 'granted') {
    throw new Refusal('not-an-approval', 'This is a question, so there is nothing to approve.');
  }
  if (!isQuestion && verdict === 'answered') {
    throw new Refusal('not-a-question', 'This card asks for approval. Press Approve or Decline.');
  }
  if (verdict === 'answered' && !reply) throw new Refusal('no-answer', 'The answer is empty.');
  if (verdict === 'granted' && reply) throw new Refusal('no-conditions', 'An approval cannot carry words.');
}

/** Whether an answer changes the card. One that may not is refused. */
export function counts(answer: Answer, card: Approval): boolean {
  if (answer.by !== card.turn.requester && !(answer.asDeputy && deputisedIn(card))) {
    throw new Refusal('not-the-approver', NOT_THE_APPROVER);
  }
  checkFits(answer, card);
  if (answer.forTask && (answer.verdict !== 'granted' || !card.offersGrant)) throw noGrant();
  if (card.status === 'pending') return true;
  if (answer.forTask && card.status === 'granted' && !card.grant) {
    throw new Refusal('already-answered', 'This push was already approved by itself, so later ones still ask.');
  }
  // While repo writing is paused nothing has been sent, so an approval can still be taken back.
  if (card.deferred && answer.verdict === 'denied') return true;
  // People double-click. New words are refused, or they would seem to have reached the agent.
  if (answer.verdict === card.status && (!answer.reply || answer.reply === card.reply)) return false;
  throw new Refusal('already-answered', TOO_LATE[card.status]);
}
