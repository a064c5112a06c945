import { Module } from '@nestjs/common';
import { GiveNudge, ReceiveComment, RecordNotice, RouteComment, WantNotice } from '#contracts';
import { handlersFor } from '#eventing';
import { findAccount } from './api/find-account.js';
import { GitHubApi } from './api/github-api.js';
import { intakeProviders } from './delivery/intake.js';
import { nudge } from './delivery/nudge.js';
import { receiveWebhook } from './delivery/webhook.js';
import { answerOnGitHub } from './issue/answer.reactors.js';
import { issue } from './issue/issue.js';
import { answerMentions } from './issue/mention.reactors.js';
import { postNotices, reportTasksOnIssues } from './issue/notice.reactors.js';
import { reviewProviders } from './pull-review/index.js';
import { receiptProviders } from './receipt/receipt.reactors.js';
import { pullProviders } from './pull/index.js';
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
    ...pullProviders,
    ...handlersFor(issue, [ReceiveComment, RouteComment, WantNotice, RecordNotice]),
    ...handlersFor(nudge, [GiveNudge]),
    mintCopilotToken,
    receiveWebhook,
    ...intakeProviders,
    answerMentions,
    answerOnGitHub,
    reportTasksOnIssues,
    postNotices,
    ...receiptProviders,
    ...reviewProviders,
  ],
})
export class GitHubModule {}
