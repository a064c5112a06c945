import { nameOfSource, type Member, type Plan } from './plan.js';
import type { Part } from './template.js';

const addressOf = ({ url, port }: Part): string => (url || port ? ` at ${url ?? `localhost:${port}`}` : '');

function lineOf(member: Member): string {
  const standIn = member.replaceable ? ' (a stand-in)' : '';
  const origin = member.source ? ` (built from ${nameOfSource(member.source)})` : standIn;
  return `- ${member.name}${origin}${addressOf(member)}: ${member.description}`;
}

function aboutOwn(own: Part): string {
  const variables = Object.entries(own.environment).map(([name, value]) => `${name}=${value}`);
  return [
    `This repo is the service ${own.name}, which is not running. Run it yourself from the clone${addressOf(own)}.`,
    ...(variables.length ? ['The stack would give it this environment:', ...variables] : []),
  ].join('\n');
}

/** What an engineer or verifier is told of its stack. */
export function describe({ template, own, skipped, members }: Plan): string {
  return [
    `A private copy of the stack "${template.title}" is up on your computer's localhost:`,
    ...members.map(lineOf),
    own && aboutOwn(own),
    ...skipped.map(
      ({ name, description }) => `The step ${name} has not run, since it needs that service: ${description}`,
    ),
    template.notes,
    'You cannot restart these services. After a long wait for approval they come back with fresh data.',
  ]
    .filter(Boolean)
    .join('\n');
}
