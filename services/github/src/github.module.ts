import { Module } from '@nestjs/common';
import { GiveNudge, ReceiveComment, RecordNotice, RouteComment, WantNotice } from '#contracts';
import { handlersFor } from '#eventing';
import { findAccount } from './api/find-account.js';
import { GitHubApi } from './api/github-api.js';
import { nudge } from './delivery/nudge.js';
import { issue } from './issue/issue.js';
import { answerMentions } from './issue/mention.reactors.js';
import { postNotices, reportTasksOnIssues } from './issue/notice.reactors.js';
import { receiveWebhook } from './issue/webhook.js';
import { mintCopilotToken } from './repo/copilot-token.js';
import { lookUpRepo } from './repo/look-up.js';
import { pullRequestHandlers } from './repo/pull-requests.js';
import { repoHandlers } from './repo/repos.js';

@Module({
  providers: [
    GitHubApi,
    findAccount,
    lookUpRepo,
    ...repoHandlers,
    ...pullRequestHandlers,
    ...handlersFor(issue, [ReceiveComment, RouteComment, WantNotice, RecordNotice]),
    ...handlersFor(nudge, [GiveNudge]),
    mintCopilotToken,
    receiveWebhook,
    answerMentions,
    reportTasksOnIssues,
    postNotices,
  ],
})
export class GitHubModule {}
