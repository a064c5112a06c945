import { z } from 'zod';
import { isTooDeep, TOO_DEEP } from './nesting.js';
import { MAX_PLAN_BYTES, PlanFile } from './plan-document.js';
import { Refusal } from './refusal.js';

const MOST_PROBLEMS = 3;

const NamedSteps = z.object({
  steps: z.array(
    z
      .object({ id: z.string().min(1).max(40) })
      .optional()
      .catch(undefined),
  ),
});

function placeOf(path: PropertyKey[], value: unknown): string {
  const [first, index, ...rest] = path;
  const named = (keys: PropertyKey[]): string[] =>
    keys.map((key) => (typeof key === 'number' ? `entry ${key + 1}` : String(key)));
  if (first !== 'steps' || typeof index !== 'number') return named(path).join(', ') || 'The plan';
  const id = NamedSteps.safeParse(value).data?.steps[index]?.id;
  return [id ? `Step "${id}"` : `Step ${index + 1}`, ...named(rest)].join(', ');
}

function faultOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'unrecognized_keys') return `has the unknown key "${issue.keys[0]?.slice(0, 60)}"`;
  if (issue.code === 'too_small' && issue.minimum === 1) return 'is empty';
  if (issue.code !== 'too_big') return undefined;
  return `can have ${issue.maximum} ${issue.origin === 'string' ? 'characters' : 'entries'} at most`;
}

/** Refused (`invalid-plan`) with `lead`, and then the steps and keys that are wrong. */
export function checkPlanFile(value: unknown, lead: string): PlanFile {
  if (isTooDeep(value)) throw new Refusal('invalid-plan', `${lead} ${TOO_DEEP}`);
  const { data, error } = PlanFile.safeParse(value, { error: faultOf });
  if (!data) {
    const shown = error.issues
      .slice(0, MOST_PROBLEMS)
      .map(({ path, message }) => `${placeOf(path, value)}: ${message}.`);
    const more = error.issues.length - shown.length;
    throw new Refusal('invalid-plan', [lead, ...shown, ...(more ? [`And ${more} more.`] : [])].join(' '));
  }
  const { format, version, ...draft } = data;
  const bytes = Buffer.byteLength(JSON.stringify(draft));
  if (bytes <= MAX_PLAN_BYTES) return data;
  throw new Refusal('invalid-plan', `${lead} It is ${bytes} bytes of JSON, and the limit is ${MAX_PLAN_BYTES}.`);
}
