import { Router } from 'express';
import { z } from 'zod';
import { HttpError, problemsOf } from '../../http-error.js';
import { modalView } from '../block-kit/check.js';
import { directChannelOf } from '../directory.js';
import { existingFile } from '../files/controls.js';
import type { WireFile } from '../files/files.js';
import type { View } from '../views.js';
import type { Workspace } from '../workspace.js';
import { actionFor, buttonChoice, missing, user } from './fields.js';
import { fillForm } from './form.js';

export interface ShownViews {
  home?: View;
  modal?: View;
}

export interface Submitted {
  ok: boolean;
  /** By block id. The modal stays open. */
  errors?: Record<string, string>;
}

const person = z.object({ user });
const submission = person.extend({ values: z.record(z.string(), z.union([z.string(), z.array(z.string())])) });

const submissionAck = z.discriminatedUnion('response_action', [
  z.object({ response_action: z.undefined().optional() }),
  z.object({ response_action: z.literal('clear') }),
  z.object({ response_action: z.literal('errors'), errors: z.record(z.string(), z.string()) }),
  z.object({ response_action: z.enum(['update', 'push']), view: modalView }),
]);

function followAck(slack: Workspace, user: string, modal: View, payload: unknown): Submitted {
  const { data: ack, error } = submissionAck.safeParse(payload ?? {});
  if (!ack) throw new HttpError(502, `Slack would refuse the app's answer: ${problemsOf(error).join('; ')}`);
  if (ack.response_action === 'errors') return { ok: false, errors: ack.errors };
  if (ack.response_action === 'update') slack.views.update(({ id }) => id === modal.id, ack.view);
  else if (ack.response_action === 'push') slack.views.push(user, ack.view);
  else if (ack.response_action === 'clear') slack.views.closeAll(user);
  else slack.views.close(user, modal.id);
  return { ok: true };
}

export function viewControls(slack: Workspace): Router {
  const router = Router();
  const viewsOf = (user: string): ShownViews => {
    const { home, modals } = slack.views.of(user);
    return { home, modal: modals.at(-1) };
  };
  const viewOf = (user: string, type: keyof ShownViews): View =>
    viewsOf(user)[type] ?? missing(`${user} has no ${type} view.`);
  const fileOf = (id: string): WireFile => slack.files.describe(existingFile(slack, id));

  router.get('/views', (request, response) => {
    response.json(viewsOf(person.parse(request.query).user));
  });

  router.post('/home/open', (request, response) => {
    const { user, tab } = person.extend({ tab: z.enum(['home', 'messages']).default('home') }).parse(request.body);
    const [channel, event_ts] = [directChannelOf(user)?.id, slack.messages.nextTs()];
    const view = tab === 'home' ? viewsOf(user).home : undefined;
    slack.events.publish({ type: 'app_home_opened', user, channel, tab, view, event_ts });
    response.json({ ok: true });
  });

  for (const type of ['home', 'modal'] as const) {
    router.post(`/${type}/clicks`, async (request, response) => {
      const click = buttonChoice.extend({ user }).parse(request.body);
      const view = viewOf(click.user, type);
      await slack.interactions.send(click.user, {
        type: 'block_actions',
        actions: [actionFor(view.blocks, click, slack.messages.nextTs())],
        container: { type: 'view', view_id: view.id },
        view: { ...view, state: { values: fillForm(view.blocks, {}, fileOf).values } },
      });
      response.json({ ok: true });
    });
  }

  router.post('/modal/submit', async (request, response) => {
    const { user, values: answers } = submission.parse(request.body);
    const modal = viewOf(user, 'modal');
    if (modal.type !== 'modal' || !modal.submit) missing('The modal has no submit button.');
    const { values, errors } = fillForm(modal.blocks, answers, fileOf);
    if (Object.keys(errors).length) return void response.json({ ok: false, errors } satisfies Submitted);
    const view = { ...modal, state: { values } };
    const ack = await slack.interactions.send(user, { type: 'view_submission', view, response_urls: [] });
    response.json(followAck(slack, user, modal, ack));
  });

  router.post('/modal/close', async (request, response) => {
    const { user } = person.parse(request.body);
    const view = viewOf(user, 'modal');
    const { clear_on_close: is_cleared = false, notify_on_close } = view.type === 'modal' ? view : {};
    if (is_cleared) slack.views.closeAll(user);
    else slack.views.close(user, view.id);
    if (notify_on_close) await slack.interactions.send(user, { type: 'view_closed', view, is_cleared });
    response.json({ ok: true });
  });

  return router;
}
