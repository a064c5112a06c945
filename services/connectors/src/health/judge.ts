import type { HealthReading } from '#contracts';
import { jsonOf, type Answer, type Answered, type Unanswered } from './answer.js';
import type { Expectation } from './check.js';

export type Finding = Omit<HealthReading, 'at'>;

export const PATIENCE = { slowMs: 2000, deadlineMs: 10_000 };
type Patience = typeof PATIENCE;

const down = (detail: string): Finding => ({ state: 'down', detail });
export const unknown = (detail: string): Finding => ({ state: 'unknown', detail });

/** Rounded up, so that what is over a limit never reads as equal to it. */
const seconds = (ms: number): string => `${Math.ceil(ms / 100) / 10} s`;
export const isSuccess = ({ status }: Answered): boolean => status >= 200 && status < 300;

function unanswered({ failure }: Unanswered, { deadlineMs }: Patience): Finding {
  switch (failure) {
    case 'late':
      return down(`No answer within ${seconds(deadlineMs)}`);
    case 'no-answer':
      return down('No connection');
    case 'unknown-name':
      return down('Its name is not known');
    case 'tls':
      return down('No secure connection: its certificate is not trusted, or it does not speak TLS');
    case 'broken':
      return down('It hung up, or did not answer in HTTP');
    case 'refused':
      return unknown(
        'It leads to a cloud metadata address, or to a private one that the operator has closed to checks',
      );
    case 'proxy':
      return unknown("The company's proxy did not let the check through");
    case 'unsendable':
      return unknown('Its address or a header is not valid');
  }
}

function refusalIn({ status }: Answered, hasCredential: boolean): string {
  if (status >= 300 && status < 400) return `Answered ${status}: a redirect, which is not followed`;
  if (status !== 401 && status !== 403) return `Answered ${status}`;
  if (!hasCredential) return `Answered ${status}: it wants a credential`;
  return `Answered ${status}: its credential ${status === 401 ? 'was refused' : 'is not allowed to ask this'}`;
}

const timed = ({ status, ms }: Answered, { slowMs }: Patience, reported?: string): Finding =>
  ms > slowMs
    ? { state: 'slow', detail: `Answered in ${seconds(ms)}, over the ${seconds(slowMs)} limit` }
    : { state: 'healthy', detail: [status, reported, `${ms} ms`].filter(Boolean).join(' · ') };

const valueAt = (json: unknown, path: string): unknown =>
  path
    .split('.')
    .reduce(
      (value, key) =>
        value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
      json,
    );

/** Spring Boot Actuator's words. No other is repeated, so that a check cannot be used to read a server. */
const REPORTS = ['UP', 'DOWN', 'OUT_OF_SERVICE'];

function reportIn({ body, cut }: Answered): string | undefined {
  const status = cut ? /^\s*\{\s*"status"\s*:\s*"(\w+)"/.exec(body)?.[1] : valueAt(jsonOf(body), 'status');
  return REPORTS.find((word) => typeof status === 'string' && word === status.toUpperCase());
}

export function judgeService(answer: Answer, hasCredential: boolean, patience: Patience): Finding {
  if ('failure' in answer) return unanswered(answer, patience);
  const reported = reportIn(answer);
  if (reported && reported !== 'UP') return down(`Answered ${answer.status} and reports ${reported}`);
  return isSuccess(answer) ? timed(answer, patience, reported) : down(refusalIn(answer, hasCredential));
}

function unmet(json: unknown, { at, is, whenAbsent, otherwise, state }: Expectation): Finding[] {
  const found = valueAt(json, at) ?? whenAbsent;
  const value = Array.isArray(found) ? found.length : found;
  if (value === undefined || typeof value === 'object') return [unknown(`Its answer has no ${at}`)];
  if (String(value) === is) return [];
  return [{ state, detail: typeof value === 'number' ? `${otherwise}: ${value}` : otherwise }];
}

/** A vendor that turns the question away has said nothing of its health. */
export function judgeProbe(answer: Answer, expectations: Expectation[], patience: Patience): Finding {
  if ('failure' in answer) return unanswered(answer, patience);
  if (!isSuccess(answer)) return (answer.status >= 500 ? down : unknown)(refusalIn(answer, true));
  if (!expectations.length) return timed(answer, patience);
  if (answer.cut) return unknown('Its answer is over 64 KB');
  const json = jsonOf(answer.body);
  if (!json || typeof json !== 'object') return unknown('Its answer is not JSON');
  const findings = expectations.flatMap((expectation) => unmet(json, expectation));
  return findings.find(({ state }) => state === 'down') ?? findings[0] ?? timed(answer, patience);
}

/** For a sign-in that gave no token. Looker answers a wrong key with 404, and Google with 400. */
export function judgeSignIn(answer: Answer, patience: Patience): Finding {
  if ('failure' in answer) return unanswered(answer, patience);
  if (answer.status >= 500) return down(`Its sign-in answered ${answer.status}`);
  if (isSuccess(answer)) return unknown('Its sign-in gave no token');
  const advice = [400, 401, 403, 404].includes(answer.status) ? ': check what you connected it with' : '';
  return unknown(`Its sign-in answered ${answer.status}${advice}`);
}
