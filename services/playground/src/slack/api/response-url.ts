import { Router } from 'express';
import { z } from 'zod';
import type { Clicked } from '../interactions.js';
import { FROM_APP } from '../message.js';
import { refuse, SlackError } from '../slack-error.js';
import type { Workspace } from '../workspace.js';
import { checkContent, contentFields } from './content.js';
import { flag, parseArguments, threadAt } from './method.js';

const reply = z.object({
  ...contentFields,
  response_type: z.enum(['ephemeral', 'in_channel']).default('ephemeral'),
  replace_original: flag,
  delete_original: flag,
  thread_ts: z.string().optional(),
});

function respond(slack: Workspace, { user, channel, ts }: Clicked, args: z.output<typeof reply>): void {
  // A response to a click replaces the clicked message unless it says otherwise.
  if (args.delete_original || args.replace_original !== false) {
    const original = slack.messages.find(channel, ts) ?? refuse('message_not_found');
    if (args.delete_original) slack.messages.delete(original);
    else slack.messages.edit(original, checkContent(slack, args));
    return;
  }
  slack.messages.post({
    ...FROM_APP,
    ...checkContent(slack, args),
    channel,
    thread_ts: args.thread_ts ? threadAt(slack, channel, args.thread_ts) : undefined,
    ephemeral_to: args.response_type === 'ephemeral' ? user : undefined,
  });
}

export function responseUrlRouter(slack: Workspace): Router {
  return Router().post('/:id', (request, response) => {
    const call = { method: 'response_url', args: { ...request.body } };
    try {
      respond(slack, slack.interactions.spendResponse(request.params.id), parseArguments(reply, request.body));
      slack.record({ ...call, ok: true });
      response.json({ ok: true });
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      slack.record({ ...call, ok: false, error: error.code, details: error.details });
      response.status(error.code.endsWith('_url') ? 404 : 400).json({ ok: false, error: error.code });
    }
  });
}
