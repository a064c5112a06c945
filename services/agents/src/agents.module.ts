import { Module } from '@nestjs/common';
import {
  ClaimTurn,
  CreateBot,
  EndTurn,
  FindBot,
  FindConversation,
  FindRunningTurn,
  ListRunningTurns,
  OpenConversation,
  QueueTurn,
} from '#contracts';
import { handler, handlersFor } from '#eventing';
import { AgentsRows, RunningTurnRow } from './agents.rows.js';
import { bot } from './bot/bot.js';
import { giveChiefOfStaffAtSignIn } from './bot/chief-of-staff.js';
import { conversation, conversationIn } from './conversation/conversation.js';
import { deliverMessage } from './conversation/deliver-message.js';
import { lane } from './lane/lane.js';
import { followCards } from './lane/lane.reactors.js';

const queries = [
  handler(FindBot, ({ data }, { store }) => store.load(bot, data.id)),
  handler(FindConversation, ({ data }, { store }) => store.load(conversation, conversationIn(data))),
  handler(FindRunningTurn, async ({ data }, { store }) => (await store.load(lane, data.laneId))?.running),
  handler(ListRunningTurns, async ({ data: { computerId } }, { get }) => {
    const rows = await (await get(AgentsRows).current()).findBy(RunningTurnRow, computerId ? { computerId } : {});
    return rows.map(({ turn, workerRun }) => ({ turn, workerRun: workerRun ?? undefined }));
  }),
];

@Module({
  providers: [
    ...handlersFor(bot, [CreateBot]),
    ...handlersFor(conversation, [OpenConversation]),
    ...handlersFor(lane, [QueueTurn, ClaimTurn, EndTurn]),
    ...queries,
    deliverMessage,
    AgentsRows,
    giveChiefOfStaffAtSignIn,
    followCards,
  ],
})
export class AgentsModule {}
