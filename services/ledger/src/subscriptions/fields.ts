import { Refusal, SUBSCRIPTION_LIMITS, type SubscriptionField, type SubscriptionFields } from '#contracts';
import type { SubscriptionKind, SubscriptionSource, SubscriptionStatus } from '#contracts';
import { parseCron, parseZone } from '#eventing';

const { usualMinutes, maxMinutes, queryChars, promptChars } = SUBSCRIPTION_LIMITS;
const NAME_CHARS = 255;
const HOST = /^(?:https?:\/\/)?([a-z\d-]+(?:\.[a-z\d-]+)+)(?:\/\S*)?$/;

const bad = (field: SubscriptionField, problem: string): Refusal => new Refusal(`bad-${field}`, problem);

function given(fields: SubscriptionFields, field: SubscriptionField, max = NAME_CHARS): string {
  const text = fields[field]?.trim();
  if (!text) throw bad(field, `Give the ${field}.`);
  if (text.length > max) throw bad(field, `The ${field} has ${text.length} characters, and the limit is ${max}.`);
  return text;
}

function branchIn(typed: string): string {
  const branch = typed.replace(/^`|`$/g, '').replace(/^refs\/heads\//, '');
  if (/^[^\s\p{Cc}~^:?*[\\]+$/u.test(branch)) return branch;
  throw bad('branch', 'Name one branch, such as main. Patterns do not work.');
}

function siteIn(typed: string): string {
  const name = typed.toLowerCase();
  const site = /^[a-z\d-]+$/.test(name) ? `${name}.atlassian.net` : HOST.exec(name)?.[1];
  if (!site) throw bad('site', 'Give the address of your Jira, such as acme.atlassian.net.');
  return site;
}

/** Slack's clients curl the quotes that people type. */
const queryIn = (fields: SubscriptionFields): string =>
  given(fields, 'query', queryChars).replace(/[“”]/g, '"').replace(/[‘’]/g, "'");

export function sourceFrom(kind: SubscriptionKind, fields: SubscriptionFields): SubscriptionSource {
  if (kind === 'schedule') return { kind, prompt: given(fields, 'prompt', promptChars) };
  const connector = given(fields, 'connector');
  if (kind === 'ci') return { kind, connector, branch: branchIn(given(fields, 'branch')) };
  if (kind === 'github-issues') return { kind, connector, query: queryIn(fields) };
  return { kind, connector, site: siteIn(given(fields, 'site')), query: queryIn(fields) };
}

export function timingFrom(kind: SubscriptionKind, fields: SubscriptionFields): SubscriptionStatus['timing'] {
  if (kind === 'schedule') return { cron: parseCron(given(fields, 'cron')), zone: parseZone(given(fields, 'zone')) };
  const typed = fields.minutes?.trim() || String(usualMinutes);
  const minutes = Number(/^(\d+) ?(?:m|mins?|minutes?)?$/i.exec(typed)?.[1]);
  if (minutes >= 1 && minutes <= maxMinutes) return { minutes };
  throw bad('minutes', `Give a whole number of minutes from 1 to ${maxMinutes}.`);
}
