import { OperatorError, type Settings } from '#platform';
import type { Plan } from '../commands/plan.js';
import { Saved } from '../home/saved.js';
import { tell } from '../system/terminal.js';
import { inOneLine } from './finding.js';

/** Stops the start for what a service refuses. Any other trouble, such as an outage, is only told. */
export async function checkAtStart(settings: Settings, { services }: Plan): Promise<void> {
  const { slack, github, home } = settings;
  const findings = await Promise.all([
    slack && services.includes('slack-app') ? (await import('./slack.js')).checkSlack(slack) : [],
    github && services.includes('github')
      ? (await import('./github.js')).checkGitHub(settings, new Saved(home).notes)
      : [],
  ]);
  const failures = findings.flat().filter(({ status }) => status === 'failed');
  const fatal = failures.filter((failure) => failure.fatal);
  if (fatal.length) throw new OperatorError(fatal.map(inOneLine).join(' Also: '));
  for (const failure of failures) tell(inOneLine(failure));
}
