import { z } from 'zod';
import { parseOrRefuse, Repo, RereadProjectFiles } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';

const log = logger('github');

const PushWebhook = z.object({
  ref: z.string(),
  repository: z.object({ full_name: Repo, default_branch: z.string() }),
});

/** Neither stored nor waited for: the ledger also polls, so a push that is missed is only noticed later. */
export function noticePush(payload: unknown, send: Context['send']): void {
  const { ref, repository } = parseOrRefuse(PushWebhook, payload, 'push webhook');
  if (ref !== `refs/heads/${repository.default_branch}`) return;
  send(new RereadProjectFiles({ repo: repository.full_name })).catch((error: unknown) => log.info(messageOf(error)));
}
