import { Module } from '@nestjs/common';
import { ReceiveComment, RecordNotice, RouteComment, WantNotice } from '#contracts';
import { handlersFor } from '#eventing';
import { GitHubApi } from './api/github-api.js';
import { issue } from './issue/issue.js';
import { answerMentions } from './issue/mention.reactors.js';
import { postNotices, reportTasksOnIssues } from './issue/notice.reactors.js';
import { receiveWebhook } from './issue/webhook.js';
import { pullRequestHandlers } from './repo/pull-requests.js';
import { repoHandlers } from './repo/repos.js';

@Module({
  providers: [
    GitHubApi,
    ...repoHandlers,
    ...pullRequestHandlers,
    ...handlersFor(issue, [ReceiveComment, RouteComment, WantNotice, RecordNotice]),
    receiveWebhook,
    answerMentions,
    reportTasksOnIssues,
    postNotices,
  ],
})
export class GitHubModule {}
