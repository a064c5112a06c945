import { DueChecks, subscriptionTimers } from './due-checks.js';
import { subscriptionHandlers } from './subscription.handlers.js';
import { endSubscriptions, fileSubscribedTasks } from './subscription.reactors.js';
import { SubscriptionRows } from './subscription.rows.js';

export const subscriptionProviders = [
  SubscriptionRows,
  DueChecks,
  ...subscriptionHandlers,
  ...subscriptionTimers,
  fileSubscribedTasks,
  endSubscriptions,
];
