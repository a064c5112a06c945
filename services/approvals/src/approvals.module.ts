import { Module } from '@nestjs/common';
import {
  AnswerApproval,
  CollectOutcome,
  ExpireApproval,
  ParkApproval,
  RequestApproval,
  ReturnScreen,
  SettleApproval,
  UseGrant,
  WithdrawApproval,
} from '#contracts';
import { handlersFor } from '#eventing';
import { approval } from './approval.js';
import { approvalQueries } from './approval.queries.js';
import { parkAndExpireWhenDue, parkCardsOfEndedTurns } from './approval.reactors.js';
import { ApprovalRows } from './approval.rows.js';
import { withdrawCardsOfDeletedProjects } from './deleted-projects.js';
import { grant } from './grant/grant.js';
import { listOpenCards } from './open-cards.js';
import { screenCards } from './screen-cards.js';
import { writingProviders } from './writing/index.js';

@Module({
  providers: [
    ...handlersFor(approval, [
      RequestApproval,
      AnswerApproval,
      ReturnScreen,
      ExpireApproval,
      WithdrawApproval,
      SettleApproval,
      ParkApproval,
      CollectOutcome,
    ]),
    ...handlersFor(grant, [UseGrant]),
    ...approvalQueries,
    listOpenCards,
    ...screenCards,
    ...writingProviders,
    ApprovalRows,
    parkCardsOfEndedTurns,
    withdrawCardsOfDeletedProjects,
    parkAndExpireWhenDue,
  ],
})
export class ApprovalsModule {}
