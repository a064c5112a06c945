import { subscriptionTimers } from './check.js';
import { subscriptionHandlers } from './subscription.handlers.js';
import { endSubscriptions, fileSubscribedTasks } from './subscription.reactors.js';
import { SubscriptionRows } from './subscription.rows.js';

export const subscriptionProviders = [
  SubscriptionRows,
  ...subscriptionHandlers,
  ...subscriptionTimers,
  fileSubscribedTasks,
  endSubscriptions,
];
