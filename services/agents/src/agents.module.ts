import { Module } from '@nestjs/common';
import { FindConversation, FindRunningTurn, ListRunningTurns, OpenConversation } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { accessHandlers } from './access/access.handlers.js';
import { AgentsRows, RunningTurnRow } from './agents.rows.js';
import { backgroundProviders } from './background/index.js';
import { botProviders } from './bot/index.js';
import { conversation, conversationIn } from './conversation/conversation.js';
import { deliverMessage } from './conversation/deliver-message.js';
import { historyProviders } from './history/index.js';
import { advanceLanes, sweepLanes } from './lane/advance.reactors.js';
import { Dispatcher } from './lane/dispatcher.js';
import { laneHandlers } from './lane/lane.handlers.js';
import { lane } from './lane/lane.js';
import { followCards } from './lane/lane.reactors.js';
import { stopOvertakenSteps } from './lane/closed-tasks.js';
import { claimTurn, endTurnsOfRemovedMembers } from './lane/outsiders.js';
import { endOverdueTurns } from './lane/time-limit.js';
import { newsHandlers } from './news/news.js';
import { noteProviders } from './notes/index.js';
import { projectProviders } from './project/index.js';
import { routineProviders } from './routine/index.js';
import { searchProviders } from './search/index.js';
import { slotsQueries } from './slots/slots.queries.js';
import { stallHandlers } from './stall/stall.handlers.js';
import { workProviders } from './work/index.js';

const queries = [
  handler(FindConversation, ({ data }, { store }) => store.load(conversation, conversationIn(data))),
  handler(FindRunningTurn, async ({ data }, { store }) => (await store.load(lane, data.laneId))?.running),
  handler(ListRunningTurns, async ({ data: { computerId } }, { get }) => {
    const rows = await (await get(AgentsRows).current()).findBy(RunningTurnRow, computerId ? { computerId } : {});
    return rows.map(({ turn, workerRun }) => ({ turn, workerRun: workerRun ?? undefined }));
  }),
];

@Module({
  providers: [
    ...botProviders,
    ...projectProviders,
    ...accessHandlers,
    ...handlersFor(conversation, [OpenConversation]),
    ...laneHandlers,
    ...routineProviders,
    ...slotsQueries,
    ...stallHandlers,
    ...noteProviders,
    ...searchProviders,
    ...historyProviders,
    ...workProviders,
    ...backgroundProviders,
    ...queries,
    ...newsHandlers,
    deliverMessage,
    claimTurn,
    endTurnsOfRemovedMembers,
    stopOvertakenSteps,
    AgentsRows,
    Dispatcher,
    advanceLanes,
    sweepLanes,
    endOverdueTurns,
    followCards,
  ],
})
export class AgentsModule {}
