import type { Card } from './blocks.js';
import { sampleApproval } from './sample-work.js';
import type { Sample } from './samples.js';
import { screenWaitCard, takeOverCard, takeOverRow } from './take-over.js';

const card = sampleApproval({ action: { kind: 'take-over', reason: 'bot.reason' } });
const asked = {
  asker: 'Chief of Staff',
  reason: 'Please sign in to the shop.',
  page: { kind: 'bot', id: 'chief' },
} as const;

export const TAKE_OVER_CARDS: [string, Card][] = [
  ['take-over request', takeOverCard(card, asked)],
  ['take-over that is done', takeOverCard({ ...card, status: 'answered' }, asked)],
  ['waiting for a driver', screenWaitCard(card, { asker: asked.asker, driver: 'Ada' })],
];

export const TAKE_OVER_ROW: Sample = {
  name: 'take-over in App Home',
  surface: 'home',
  blocks: takeOverRow('card', asked),
};
