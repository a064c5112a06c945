import { fenceUntrusted, isQuiet, ListCheckNews } from '#contracts';
import type { Addition } from './additions.js';

const IN_A_CHECK =
  'This turn is a deferred check that you scheduled. Nobody sees what you write in it. If there is news, call ' +
  'report_news. If there is none, or you have already reported it, just end your turn. ' +
  'Call end_check when there is nothing more to watch for.';

const IN_A_ROUTINE = 'This turn is a run of a routine. Your owner may be away, so do what you can without asking.';

export const aboutRuns: Addition = (turn) => turn.routine && (isQuiet(turn) ? IN_A_CHECK : IN_A_ROUTINE);

export const newsOfChecks: Addition = async ({ agent, conversationId }, { send }) => {
  const said = agent.kind === 'bot' ? await send(new ListCheckNews({ conversationId })) : [];
  if (!said.length) return undefined;
  const posts = said.map(({ name, at, text }) => fenceUntrusted(`check ${name}, ${at}`, text));
  return ['Your deferred checks have posted this in the thread, under your name:', ...posts].join('\n');
};
