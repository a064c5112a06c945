import { Module } from '@nestjs/common';
import { MarkHandled, ReceiveMessage, RefuseMessage, TurnAway } from '#contracts';
import { handlersFor } from '#eventing';
import { showConfigChanges } from './config/config.reactor.js';
import { redrawChecklists } from './connectors/redraw.reactor.js';
import { tellOfVoidedCredentials } from './connectors/voided.reactor.js';
import { HealthFollower } from './health/health-follower.js';
import { Places } from './home/place.js';
import { redrawHomes } from './home/redraw.reactor.js';
import { Redraws } from './home/redraws.js';
import { fileProviders } from './files/index.js';
import { inbox } from './inbox/inbox.js';
import { deliverSlackMessages } from './inbox/inbox.reactors.js';
import { Intake } from './inbox/intake.js';
import { runKeptMessages } from './inbox/lobby.reactors.js';
import { Outbox } from './outbox/outbox.js';
import { Directory } from './people/directory.js';
import { isDeactivated, mayUseApp } from './people/doorman.js';
import { Pictures } from './plans/pictures.js';
import { PlanCards } from './plans/plan-cards.js';
import { showPlans } from './plans/plan.reactor.js';
import { projectProviders } from './projects/project.reactors.js';
import { redrawPlansInHomes } from './plan-home/redraw.reactor.js';
import { receivers } from './receivers/index.js';
import { showReceipts } from './replies/progress.reactors.js';
import { Replies } from './replies/replies.js';
import { Streams } from './replies/streams.js';
import { routineProviders } from './routines/index.js';
import { showSignIns } from './sign-in/sign-in.reactors.js';
import { Slack } from './slack/slack.js';
import { tellOfSubscriptions } from './subscriptions/subscription.reactors.js';
import { SetupFollower } from './tasks/setup-follower.js';
import { tellFollowers } from './tasks/followers.js';
import { showReviewAnswers } from './jobs/review-answers.js';
import { showVerdicts } from './verdicts/show-verdicts.js';
import { TaskCards } from './tasks/task-cards.js';
import { threadProviders } from './threads/index.js';
import { showCapCards } from './usage/cap-cards.reactor.js';
import { redrawHomesOfMembers, sendWorkspaceNews } from './workspaces/workspace.reactors.js';
import { writeToSlack } from './write.reactor.js';

@Module({
  providers: [
    ...[Slack, Directory, Intake, Outbox, Streams, Replies, TaskCards, SetupFollower, Places, Redraws],
    ...handlersFor(inbox, [ReceiveMessage, MarkHandled, TurnAway, RefuseMessage]),
    deliverSlackMessages,
    runKeptMessages,
    showSignIns,
    mayUseApp,
    isDeactivated,
    showReceipts,
    writeToSlack,
    tellFollowers,
    tellOfSubscriptions,
    showVerdicts,
    ...[PlanCards, Pictures, showPlans],
    showReviewAnswers,
    showCapCards,
    showConfigChanges,
    sendWorkspaceNews,
    redrawHomes,
    redrawPlansInHomes,
    redrawChecklists,
    tellOfVoidedCredentials,
    HealthFollower,
    redrawHomesOfMembers,
    ...fileProviders,
    ...projectProviders,
    ...threadProviders,
    ...routineProviders,
    ...receivers,
  ],
})
export class SlackAppModule {}
