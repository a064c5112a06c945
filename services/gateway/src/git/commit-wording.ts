import { ListSlackNames, Refusal, slackTraceIn } from '#contracts';
import type { Context } from '#eventing';
import { mentionIn, visible } from './rules.js';
import { git } from './run-git.js';

/** A commit cannot be cleaned on its way, as a comment is, so the agent must reword it. Files are the repo's business. */
export async function checkWording(
  { quarantine, newObjects, refs, repo }: { repo: string; quarantine: string; newObjects: string; refs: string[] },
  { send }: Context,
): Promise<void> {
  const messages = await git(quarantine, ['rev-list', '--format=%B', '--stdin'], { input: newObjects });
  const mention = mentionIn(messages, repo);
  if (mention) {
    throw new Refusal(
      'mentions-someone',
      `A commit message holds "${visible(mention, 100)}", which GitHub may take for a mention. Nothing was pushed. ` +
        'Reword it without the @, and push again.',
    );
  }
  const trace = slackTraceIn([...refs, messages].join('\n.\n'), await send(new ListSlackNames({})));
  if (!trace) return;
  throw new Refusal(
    'holds-slack',
    `A ref's name or a commit message holds "${visible(trace, 100)}", and no name, link or id from Slack may go to ` +
      'GitHub. Nothing was pushed. Reword it, and push again.',
  );
}
