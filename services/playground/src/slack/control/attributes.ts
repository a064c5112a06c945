import { Router } from 'express';
import { z } from 'zod';
import { describeUser } from '../api/users.js';
import type { Workspace } from '../workspace.js';
import { channel, user } from './fields.js';

const flag = z.boolean().optional();
const personAttributes = z.strictObject({
  team_id: z.string().optional(),
  enterprise_user: z.object({ enterprise_id: z.string() }).optional(),
  deleted: flag,
  is_bot: flag,
  is_admin: flag,
  is_owner: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
  is_stranger: flag,
});
const channelAttributes = z.strictObject({
  is_ext_shared: flag,
  is_pending_ext_shared: flag,
  is_org_shared: flag,
  is_member: flag,
  is_archived: flag,
  members: z.array(user).optional(),
});

/** Sets what Slack says of a person or a channel, under Slack's own names. Each post replaces the last. */
export const attributeControls = (slack: Workspace): Router =>
  Router()
    .post('/people/:id', (request, response) => {
      const id = user.parse(request.params.id);
      slack.attributes.set(id, personAttributes.parse(request.body));
      slack.events.publish({ type: 'user_change', user: describeUser(slack, id), event_ts: slack.messages.nextTs() });
      response.json({ ok: true });
    })
    .post('/channels/:id', (request, response) => {
      slack.attributes.set(channel.parse(request.params.id), channelAttributes.parse(request.body));
      response.json({ ok: true });
    });
