import { z } from 'zod';
import { Postponed, Refusal } from '#contracts';
import { clip, messageOf } from '#platform';

const Problem = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field} is ${code}`),
]);
const Answer = z.object({
  status: z.number(),
  headers: z.record(z.string(), z.unknown()),
  data: z.object({ message: z.string(), errors: z.array(Problem).catch([]) }),
});
const Failure = z.object({ response: Answer });

/** A `Refusal` when GitHub said no, `Postponed` at a rate limit, and an ordinary error when trying later may help. */
export function explainFailure(error: unknown, repo?: string): Error {
  const answer = Failure.safeParse(error).data?.response;
  if (!answer) return new Error(`GitHub did not answer: ${clip(messageOf(error), 300)}`);
  const { status, headers, data } = answer;
  const reason = data.errors.join('; ') || data.message;
  // `withinRateLimits` gives every kind of limit this one form.
  if (status === 429) {
    const until = new Date(Date.now() + (Number(headers['retry-after']) || 60) * 1000);
    const minute = new Date(Math.ceil(until.getTime() / 60_000) * 60_000).toISOString().slice(11, 16);
    return new Postponed(`GitHub is not available: its rate limit ends by ${minute} UTC.`, until);
  }
  if (status >= 500) return new Error(`GitHub is not available (${status}): ${reason}`);
  if (status === 401) {
    return new Refusal(
      'github-credentials',
      `GitHub does not accept the app's credentials (${reason}). Check ADJUTANT_GITHUB_APP_ID, ADJUTANT_GITHUB_PRIVATE_KEY and the server's clock.`,
    );
  }
  const where = repo ? ` in ${repo}` : '';
  return status === 404 || status === 410
    ? new Refusal('github-not-found', `GitHub found no such thing${where}: ${reason}`)
    : new Refusal('github-refused', `GitHub refused that${where}: ${reason}`);
}

export const isRefusal = (error: unknown, ...codes: string[]): error is Refusal =>
  error instanceof Refusal && codes.includes(error.code);

/** Refused for good. Bad credentials are not: work that meets them should wait for the operator. */
export const isFinal = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.code !== 'github-credentials';

/** For a `catch`: turns "not found" into nothing. */
export function ifMissing(error: unknown): undefined {
  if (isRefusal(error, 'github-not-found')) return undefined;
  throw error;
}
