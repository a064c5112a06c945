import { botHandlers } from './bot.handlers.js';
import { botQueries } from './bot.queries.js';
import { giveChiefOfStaffAtSignIn } from './chief-of-staff.js';

export const botProviders = [...botHandlers, ...botQueries, giveChiefOfStaffAtSignIn];
