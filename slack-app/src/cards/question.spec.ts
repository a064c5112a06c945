import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { AskedQuestions } from '#contracts';
import {
  expectValidCard,
  expectValidHome,
  expectValidView,
  forAll,
  hostileText,
} from '../../../test/support/hostile.js';
import { buttonLabels } from '../../../test/support/playground.js';
import { approvalCard } from './approval.js';
import { faceOf } from './face.js';
import { questionModal } from './question-modal.js';
import { questionCard, questionRow } from './question.js';
import { approvalRow, declineModal, reviewModal } from './review.js';
import { sampleApproval, sampleDraft } from './sample-work.js';

const optionsOf = (count, text) =>
  Array.from({ length: count }, (_one, at) => `${text}${String.fromCodePoint(0x4e00 + at)}`);
const question = (length, most, optionLength) =>
  fc.tuple(hostileText(length), fc.constantFrom('one', 'many', 'yes_no', 'number', 'text')).chain(([words, type]) =>
    fc.tuple(fc.integer({ min: 2, max: most }), hostileText(optionLength)).map(([count, text]) => ({
      question: words,
      type,
      options: ['one', 'many'].includes(type) ? optionsOf(count, text) : [],
    })),
  );
const questions = fc
  .oneof(
    fc.tuple(question(1000, 25, 199)),
    fc.tuple(question(1000, 100, 49)),
    fc.array(question(300, 21, 13), { minLength: 10, maxLength: 10 }),
    fc.array(question(1000, 2, 5), { minLength: 2, maxLength: 6 }),
  )
  .map((raw) => AskedQuestions.safeParse(raw).data)
  .filter(Boolean);

test('any questions fit their card, modal and row, and ping nobody', () =>
  forAll(fc.tuple(questions, hostileText(80), hostileText(3000)), ([questions, asker, words]) => {
    const answers = questions.map(({ question }) => ({ question, answer: [words], other: words, comment: words }));
    for (const status of ['pending', 'denied', 'expired', 'withdrawn']) {
      expectValidCard(questionCard(sampleApproval({ status, withdrawnBecause: words }), { asker, questions }));
    }
    for (const given of [{ answers }, { message: words }]) {
      expectValidCard(questionCard(sampleApproval({ status: 'answered' }), { asker, questions, given }));
    }
    expectValidView(questionModal('a1', questions));
    expectValidHome(questionRow('a1', { asker, questions }, 'https://acme.slack.com/p1'));
  }));

test('any approval fits its row and modals, and any reason its card', () =>
  forAll(fc.tuple(hostileText(256), hostileText(60_000), hostileText(2000)), ([title, body, reason]) => {
    const [card, asker] = [sampleApproval({ action: { ...sampleDraft, title } }), title.slice(0, 80).toWellFormed()];
    const face = faceOf(card.action, body);
    expectValidHome(approvalRow('a1', face, asker));
    expectValidView(declineModal('a1', face));
    expectValidView(reviewModal(card, { asker, body }));
    expectValidCard(approvalCard({ ...card, status: 'denied' }, { asker, body, reason }));
  }));

test('Approve is offered only with all of the card in sight', () => {
  const card = sampleApproval({ action: sampleDraft });
  const review = (details) => reviewModal(card, { asker: 'Chief', body: '', ...details });
  const long = review({ body: `${'line\n'.repeat(11_000)}the end` });
  expect(JSON.stringify(long)).toContain('the end');
  expect(buttonLabels(long)).toContain('Approve');
  const unseen = [
    review({ body: '\0'.repeat(60_000) }),
    review({ withheld: 'deleted' }),
    ...approvalCard(card, { asker: 'Chief', body: '', withheld: 'unposted' }),
  ];
  for (const shown of unseen) expect(buttonLabels(shown)).toEqual(['Decline', 'Decline with reason…']);
});
