import { Module } from '@nestjs/common';
import {
  CollectOutcome,
  EndGrant,
  ExpireApproval,
  ParkApproval,
  RemindApprover,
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
import { deputyQueries } from './deputy/deputy.js';
import { grant } from './grant/grant.js';
import { listOpenCards } from './open-cards.js';
import { screenCards } from './screen-cards.js';
import { grantHandlers } from './task-grant/grant.handlers.js';
import { endLapsedGrants } from './task-grant/grant.reactors.js';
import { writingProviders } from './writing/index.js';

@Module({
  providers: [
    ...handlersFor(approval, [
      EndGrant,
      RemindApprover,
      ReturnScreen,
      ExpireApproval,
      WithdrawApproval,
      SettleApproval,
      ParkApproval,
      CollectOutcome,
    ]),
    ...handlersFor(grant, [UseGrant]),
    ...approvalQueries,
    ...grantHandlers,
    ...deputyQueries,
    endLapsedGrants,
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
