import { z } from 'zod';
import { NoticeBranchMoved, parseOrRefuse, Repo, RereadProjectFiles } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';

const log = logger('github');

const PushWebhook = z.object({
  ref: z.string(),
  repository: z.object({ full_name: Repo, default_branch: z.string() }),
});

/** Neither stored nor waited for: the ledger also looks for itself, so a push that is missed is only noticed later. */
export function noticePush(payload: unknown, send: Context['send']): void {
  const { ref, repository } = parseOrRefuse(PushWebhook, payload, 'push webhook');
  const [repo, branch] = [repository.full_name, /^refs\/heads\/(.+)$/.exec(ref)?.[1]];
  if (branch === undefined) return;
  const noticed =
    branch === repository.default_branch
      ? send(new RereadProjectFiles({ repo }))
      : send(new NoticeBranchMoved({ repo, branch }));
  noticed.catch((error: unknown) => log.info(messageOf(error)));
}
