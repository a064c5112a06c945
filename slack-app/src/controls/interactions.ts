import type { RespondFn, ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { Id, parseOrRefuse, Refusal } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { clip, logger, messageOf } from '#platform';
import { plainSections } from '../cards/blocks.js';
import { notice } from '../cards/notices.js';
import { refreshHome } from '../home/show-home.js';
import { Slack } from '../slack/slack.js';
import { ALL_CONTROLS } from './all-controls.js';
import { FieldError } from './controls.js';

const log = logger('slack');

const BUTTONS = new Map(ALL_CONTROLS.flatMap(({ buttons = {} }) => Object.entries(buttons)));
const FORMS = new Map(ALL_CONTROLS.flatMap(({ forms = {} }) => Object.entries(forms)));

const Choice = z.object({
  value: z.string().nullish(),
  selected_user: z.string().nullish(),
  selected_option: z.object({ value: z.string() }).nullish(),
});
const chosen = (choice?: z.infer<typeof Choice>): string | undefined =>
  (choice?.value ?? choice?.selected_user ?? choice?.selected_option?.value)?.trim() || undefined;

const Interaction = z.object({ user: z.object({ id: Id }), trigger_id: z.string() });
const Pressed = Interaction.extend({
  container: z.object({ thread_ts: z.string().optional() }),
  view: z.object({ type: z.string(), id: z.string() }).optional(),
  actions: z.tuple([Choice.extend({ action_id: z.string() })]),
});
const Submitted = Interaction.extend({
  view: z.object({
    callback_id: z.string(),
    private_metadata: z.string().default(''),
    state: z.object({ values: z.record(z.string(), z.record(z.string(), Choice)) }),
  }),
});

const actingAs = <T>({ user, trigger_id }: z.infer<typeof Interaction>, work: () => Promise<T>): Promise<T> =>
  causedBy({ causationId: `slack-trigger:${trigger_id}`, actor: user.id }, work);

function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  log.warn(`A button or form failed: ${messageOf(error)}`);
  return 'That may not have been saved. Look again in a moment, and repeat it if it was not.';
}

export const problemModal = (problem: string): ModalView => ({
  type: 'modal',
  title: { type: 'plain_text', text: 'That did not work' },
  close: { type: 'plain_text', text: 'Close' },
  blocks: plainSections(problem),
});

export async function pressButton(
  { body, ack, respond }: { body: unknown; ack(): Promise<void>; respond: RespondFn },
  context: Context,
): Promise<void> {
  const parsed = Pressed.safeParse(body);
  // A link is a button with no handler: Slack opens it, and wants only the ack.
  const handle = BUTTONS.get(parsed.data?.actions[0].action_id ?? '');
  if (!parsed.data || !handle) return ack();
  const { user, trigger_id, container, view, actions } = parsed.data;

  let modal: ModalView | void;
  let problem: string | undefined;
  try {
    modal = await actingAs(parsed.data, () => handle({ user: user.id, value: chosen(actions[0]) ?? '' }, context));
  } catch (error) {
    problem = explain(error);
    modal = view && problemModal(problem);
  }
  await ack();
  if (modal) {
    const next = modal;
    await context
      .get(Slack)
      .call(({ views }) =>
        view?.type === 'modal'
          ? views.update({ view_id: view.id, view: next })
          : views.open({ trigger_id, view: next }),
      );
  } else if (problem) {
    await respond({ response_type: 'ephemeral', replace_original: false, ...container, text: notice(problem).text });
  }
  await refreshHome(user.id, context);
}

export async function submitForm(
  { body, ack }: { body: unknown; ack(response?: ViewResponseAction): Promise<void> },
  context: Context,
): Promise<void> {
  try {
    const submitted = parseOrRefuse(Submitted, body, 'Slack form');
    const { user, view } = submitted;
    const handle = FORMS.get(view.callback_id);
    if (!handle) throw new Refusal('unknown-form', 'This form is out of date. Close it and open it again.');
    const fields = Object.entries(view.state.values).map(([block, inputs]) => [
      block,
      chosen(Object.values(inputs)[0]),
    ]);
    const submission = { user: user.id, metadata: view.private_metadata, values: Object.fromEntries(fields) };
    const next = await actingAs(submitted, () => handle(submission, context));
    await ack(next ? { response_action: 'update', view: next } : undefined);
  } catch (error) {
    // Either way the form is still there, with what was typed.
    return ack(
      error instanceof FieldError
        ? { response_action: 'errors', errors: { [error.blockId]: clip(error.message, 300) } }
        : { response_action: 'push', view: problemModal(explain(error)) },
    );
  }
  await refreshHome(Interaction.parse(body).user.id, context);
}
