import { activityQueries } from './activity.js';
import { botHandlers } from './bot.handlers.js';
import { botQueries } from './bot.queries.js';
import { carryOutBotChanges, clearUpAfterDeletedBots, wakeStoppedBots } from './bot.reactors.js';
import { BotRows } from './bot.rows.js';
import { giveChiefOfStaffAtSignIn } from './chief-of-staff.js';

export const botProviders = [
  ...botHandlers,
  ...botQueries,
  ...activityQueries,
  BotRows,
  giveChiefOfStaffAtSignIn,
  carryOutBotChanges,
  wakeStoppedBots,
  clearUpAfterDeletedBots,
];
