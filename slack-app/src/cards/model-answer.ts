import { modelName, payerName, type ModelPick, type Offer } from '#contracts';
import type { Card, Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { modelLabel } from './terms.js';
import { escaped, oneLine } from './text.js';

const HOW = 'Change it with `model NAME`, `model NAME EFFORT` or `model default`.';

const nameOf = (agent: string): string => escaped(oneLine(agent), 200);

function runsOn({ models, fallback }: Offer, pick: ModelPick): string {
  const byDefault = `*${escaped(oneLine(modelName(fallback)), 200)}*, the default`;
  if (!pick.model) return byDefault;
  const isOffered = models.some(({ id }) => id === pick.model);
  return isOffered ? `*${modelLabel(pick)}*` : `${byDefault} (${modelLabel(pick)} is not offered now)`;
}

export function modelAnswer(agent: string, offer: Offer, pick: ModelPick): Card<Text> {
  const opening = `${nameOf(agent)} runs on ${runsOn(offer, pick)}, paid by ${escaped(payerName(offer.payer), 200)}.\n${HOW}`;
  const choices = offer.models.map(
    ({ id, efforts }) => `\n• ${oneLine(id)}${efforts.length ? ` (${efforts.join(', ')})` : ''}`,
  );
  return [{ text: opening + escaped(choices.join(''), LIMITS.text - opening.length) }];
}

export const modelChanged = (agent: string, offer: Offer, pick: ModelPick): Card<Text> => [
  { text: `From its next turn, in every thread, ${nameOf(agent)} runs on ${runsOn(offer, pick)}.` },
];
