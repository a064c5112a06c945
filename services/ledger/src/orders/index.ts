import { queueProviders } from '../job/queue.handlers.js';
import { orderProviders } from './orders.handlers.js';
import { pageTasks } from './page-tasks.js';

export const ordersProviders = [...orderProviders, ...queueProviders, pageTasks];
