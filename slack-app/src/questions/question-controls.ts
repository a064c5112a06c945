import { Refusal, type ApprovalView, type GivenAnswer } from '#contracts';
import type { Context } from '#eventing';
import { answerCard, ownCard } from '../approvals/own-card.js';
import { questionModal } from '../cards/question-modal.js';
import { pickAction, QUESTION_ACTIONS } from '../cards/question.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { MAX_TAPS, oneTap, valueAt } from './choices.js';
import { fieldsOf, formAnswers } from './read-answers.js';
import { questionsOf } from './stored.js';

const CLOSED = 'This question no longer waits for an answer. Write in its thread instead.';

const give = (card: ApprovalView, answers: GivenAnswer[], context: Context): Promise<void> =>
  answerCard(card, { verdict: 'answered', words: JSON.stringify({ answers }) }, context);

const pick =
  (index: number) =>
  async ({ user, value }: Press, context: Context): Promise<void> => {
    const card = await ownCard(user, value, context);
    const asked = oneTap(await questionsOf(card, context));
    const answer = asked && valueAt(asked, index);
    if (!asked || answer === undefined) throw new Refusal('no-such-option', 'This card has no such option.');
    await give(card, [{ question: asked.question, answer }], context);
  };

export const questionControls: Controls = {
  buttons: {
    ...Object.fromEntries(Array.from({ length: MAX_TAPS }, (_tap, index) => [pickAction(index), pick(index)])),

    async [QUESTION_ACTIONS.answer]({ user, value }, context) {
      const card = await ownCard(user, value, context);
      const questions = await questionsOf(card, context);
      if (card.status !== 'pending' || !questions.length) throw new Refusal('closed', CLOSED);
      return questionModal(card.id, questions);
    },

    async [QUESTION_ACTIONS.skip]({ user, value }, context) {
      await answerCard(await ownCard(user, value, context), { verdict: 'denied' }, context);
    },
  },

  forms: {
    async [QUESTION_ACTIONS.answer]({ user, metadata, values }, context) {
      const card = await ownCard(user, metadata, context);
      const questions = await questionsOf(card, context);
      if (!questions.length) throw new Refusal('closed', CLOSED);
      const answers = formAnswers(questions, values);
      if (answers.every(({ answer, comment }) => answer === null && !comment)) {
        throw new FieldError(fieldsOf(0).words, "Give an answer, or close this and press Don't answer.");
      }
      await give(card, answers, context);
    },
  },
};
