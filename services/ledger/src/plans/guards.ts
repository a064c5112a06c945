import { PLAN_LABELS, Refusal } from '#contracts';
import { statusOf, type Plan } from './state.js';

export function requireRequester({ requester, number }: Plan, by: string, what: string): void {
  if (by === requester) return;
  throw new Refusal('not-yours', `Plan ${number} runs in another person's name, so only they can ${what}.`);
}

/** For an order that does not fit how the plan stands. */
export function notNow(plan: Plan, advice: string): Refusal {
  const status = statusOf(plan);
  const standing = { draft: 'is a draft', failed: 'has failed', discarded: 'was discarded' };
  const words = new Map(Object.entries(standing)).get(status) ?? `is ${PLAN_LABELS[status].toLowerCase()}`;
  return new Refusal(`plan-${status}`, `Plan ${plan.number} ${words}. ${advice}`.trim());
}
