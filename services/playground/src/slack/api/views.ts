import { z } from 'zod';
import { homeView, modalView } from '../block-kit/check.js';
import { findPerson } from '../directory.js';
import { refuse } from '../slack-error.js';
import type { View } from '../views.js';
import { method } from './method.js';

const optional = z.string().optional();
const triggered = { trigger_id: z.string(), view: modalView };
const anyView = z.discriminatedUnion('type', [homeView, modalView]);

export const viewMethods = {
  'views.publish': method({ user_id: z.string(), view: homeView, hash: optional }, (slack, { user_id, view, hash }) => {
    if (!findPerson(user_id)) refuse('user_not_found');
    return { view: slack.views.publishHome(user_id, view, hash) };
  }),

  'views.open': method(triggered, (slack, { trigger_id, view }) => ({
    view: slack.views.open(slack.interactions.spendTrigger(trigger_id), view),
  })),

  'views.push': method(triggered, (slack, { trigger_id, view }) => ({
    view: slack.views.push(slack.interactions.spendTrigger(trigger_id), view),
  })),

  'views.update': method({ view_id: optional, external_id: optional, view: anyView, hash: optional }, (slack, args) => {
    if (!args.view_id && !args.external_id) refuse('invalid_arguments', 'give view_id or external_id');
    const isTarget = (view: View): boolean =>
      args.view_id ? view.id === args.view_id : view.external_id === args.external_id;
    return { view: slack.views.update(isTarget, args.view, args.hash) };
  }),
};
