import type { AskedQuestion } from '#contracts';
import type { Card } from './blocks.js';
import { faceOf } from './face.js';
import { questionModal } from './question-modal.js';
import { questionCard, questionRow } from './question.js';
import { approvalRow, declineModal, reviewModal } from './review.js';
import { sampleApproval, samplePush } from './sample-work.js';
import type { Sample } from './samples.js';

const months = 'January February March April May June July August September October November December'.split(' ');
const choice: AskedQuestion = { question: 'Which colour?', type: 'one', options: ['Red', 'Blue'] };
const several: AskedQuestion[] = [
  choice,
  { question: 'From when?', type: 'one', options: months },
  { question: 'In which months?', type: 'many', options: months },
  { question: 'On every page?', type: 'yes_no', options: [] },
  { question: 'How many links?', type: 'number', options: [] },
  { question: 'What should it say?', type: 'text', options: [] },
];

const asker = 'Chief of Staff';
const url = 'https://acme.slack.com/archives/C0000000001/p1';
const waiting = sampleApproval({ action: { kind: 'question', questions: 'bot.questions' } });
const given = { answers: [{ question: choice.question, answer: 'Blue', comment: 'A dark one.' }] };
const face = faceOf(samplePush, '');

export const QUESTION_CARDS: [string, Card][] = [
  ['single choice', questionCard(waiting, { asker, questions: [choice] })],
  ['several questions', questionCard(waiting, { asker, questions: several })],
  ['answered question', questionCard({ ...waiting, status: 'answered' }, { asker, questions: [choice], given })],
];

export const ANSWERING_SAMPLES: Sample[] = [
  { name: 'answering questions', surface: 'modal', blocks: questionModal('card', several).blocks },
  {
    name: 'reviewing a push',
    surface: 'modal',
    blocks: reviewModal(sampleApproval(), { asker, body: '' }, url).blocks,
  },
  { name: 'declining with a reason', surface: 'modal', blocks: declineModal('card', face).blocks },
  { name: 'question in App Home', surface: 'home', blocks: questionRow('card', { asker, questions: [choice] }, url) },
  { name: 'approval in App Home', surface: 'home', blocks: approvalRow('card', face, asker, url) },
];
