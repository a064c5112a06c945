import { timeInWords, type SubscriptionStatus } from '#contracts';
import { clip } from '#platform';
import { found, type Reading } from './reading.js';

export function readSchedule(
  prompt: string,
  { dueAt, timing }: Pick<SubscriptionStatus, 'dueAt' | 'timing'>,
  now: string,
): Reading {
  if (!dueAt || dueAt > now || !('zone' in timing)) return { sightings: [], partial: false };
  const title = `Scheduled: ${clip(prompt.split('\n')[0] ?? '', 80)}`;
  const headline = `Due ${timeInWords(dueAt, timing.zone)} (${timing.zone})`;
  const due = found({ subject: 'schedule', version: [dueAt], at: dueAt, title, headline, detail: prompt });
  return { sightings: [due], partial: false };
}
