import { setTimeout as delay } from 'node:timers/promises';
import type { RespondFn, ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { Id, parseOrRefuse, Refusal } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { clip, logger, messageOf, Settings } from '#platform';
import { plainSections, type Text } from '../cards/blocks.js';
import { notice } from '../cards/notices.js';
import { doneModal, nextStepModal, waitingModal } from '../cards/waiting.js';
import { refreshHome } from '../home/show-home.js';
import { Slack } from '../slack/slack.js';
import { ALL_CONTROLS } from './all-controls.js';
import { FieldError } from './controls.js';

const log = logger('slack');

// Shares of the time that Slack allows for an ack and for using a trigger. A press needs some of it to open a modal.
const PRESS_PATIENCE = 1 / 3;
const FORM_PATIENCE = 2 / 3;
/** Slack does not say when it has shown the modal that an ack carried, and until then it cannot be updated. */
const ACK_SETTLES_MS = 1000;

const BUTTONS = new Map(ALL_CONTROLS.flatMap(({ buttons = {} }) => Object.entries(buttons)));
const FORMS = new Map(ALL_CONTROLS.flatMap(({ forms = {} }) => Object.entries(forms)));

const Choice = z.object({
  value: z.string().nullish(),
  selected_user: z.string().nullish(),
  selected_conversation: z.string().nullish(),
  selected_date: z.string().nullish(),
  selected_option: z.object({ value: z.string() }).nullish(),
  selected_options: z.array(z.object({ value: z.string() })).nullish(),
  files: z.array(z.object({ id: z.string() })).nullish(),
});
const chosen = (choice?: z.infer<typeof Choice>): string | undefined =>
  (
    choice?.value ??
    choice?.selected_user ??
    choice?.selected_conversation ??
    choice?.selected_date ??
    choice?.selected_option?.value ??
    choice?.selected_options?.map(({ value }) => value).join() ??
    choice?.files?.map(({ id }) => id).join()
  )?.trim() || undefined;

const Interaction = z.object({ user: z.object({ id: Id }), trigger_id: z.string() });
const Pressed = Interaction.extend({
  container: z.object({ thread_ts: z.string().optional() }),
  view: z.object({ type: z.string(), id: z.string() }).optional(),
  actions: z.tuple([Choice.extend({ action_id: z.string() })]),
});
const Submitted = Interaction.extend({
  view: z.object({
    id: z.string(),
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

interface Outcome {
  modal?: ModalView;
  problem?: string;
  /** The block of the form that the problem is about. */
  field?: string;
}

async function outcomeOf(work: () => Promise<ModalView | void>): Promise<Outcome> {
  try {
    return { modal: (await work()) ?? undefined };
  } catch (error) {
    return error instanceof FieldError ? { problem: error.message, field: error.blockId } : { problem: explain(error) };
  }
}

const within = (share: number, outcome: Promise<Outcome>, { get }: Context): Promise<Outcome | undefined> =>
  Promise.race([outcome, delay(share * get(Settings).slackAckSeconds * 1000, undefined, { ref: false })]);

/** Puts the outcome in place of "One moment". If that has been closed, or never opened, a problem goes to the DM. */
async function endWait(
  { user, waiting }: { user: string; waiting?: { view_id: string } | { external_id: string } },
  { modal, problem }: Outcome,
  context: Context,
): Promise<void> {
  const slack = context.get(Slack);
  const view = problem ? problemModal(problem) : (modal ?? doneModal());
  const shown = waiting && (await slack.ifAllowed(({ views }) => views.update({ ...waiting, view })));
  if (!shown && problem) await slack.call(({ chat }) => chat.postMessage({ channel: user, ...notice(problem) }));
}

export async function pressButton(
  { body, ack, respond }: { body: unknown; ack(): Promise<void>; respond: RespondFn },
  context: Context,
): Promise<void> {
  const parsed = Pressed.safeParse(body);
  // A link is a button with no handler: Slack opens it, and wants only the ack.
  const handle = BUTTONS.get(parsed.data?.actions[0].action_id ?? '');
  if (!parsed.data || !handle) return ack();
  const { user, trigger_id, container, view, actions } = parsed.data;
  const show = async (next: ModalView): Promise<string | undefined> => {
    const shown = await context
      .get(Slack)
      .call(({ views }) =>
        view?.type === 'modal'
          ? views.update({ view_id: view.id, view: next })
          : views.open({ trigger_id, view: next }),
      );
    return shown.view?.id;
  };

  const whisper = async (message: Text): Promise<void> => {
    await respond({ response_type: 'ephemeral', replace_original: false, ...container, ...message });
  };

  const where = { whisper: view ? undefined : whisper, inModal: view?.type === 'modal' };
  const press = { user: user.id, value: chosen(actions[0]) ?? '', ...where };
  const outcome = outcomeOf(() => actingAs(parsed.data, () => handle(press, context)));
  const inTime = await (view ? within(PRESS_PATIENCE, outcome, context) : outcome);
  await ack();
  if (!inTime) {
    const view_id = await show(waitingModal()).catch((error: unknown) => {
      log.warn(`Slack did not show that a button is at work: ${messageOf(error)}`);
    });
    await endWait({ user: user.id, waiting: view_id ? { view_id } : undefined }, await outcome, context);
  } else if (inTime.modal) {
    await show(inTime.modal);
  } else if (inTime.problem && view) {
    await show(problemModal(inTime.problem));
  } else if (inTime.problem) {
    await whisper(notice(inTime.problem));
  }
  await refreshHome(user.id, context);
}

/** After a problem the form is still there, with what was typed. */
function answerTo({ modal, problem, field }: Outcome): ViewResponseAction | undefined {
  if (!problem) return modal && { response_action: 'update', view: modal };
  return field
    ? { response_action: 'errors', errors: { [field]: clip(problem, 300) } }
    : { response_action: 'push', view: problemModal(problem) };
}

function handleForm(body: unknown, context: Context): Promise<ModalView | void> {
  const submitted = parseOrRefuse(Submitted, body, 'Slack form');
  const { user, view } = submitted;
  const handle = FORMS.get(view.callback_id);
  if (!handle) throw new Refusal('unknown-form', 'This form is out of date. Close it and open it again.');
  const fields = Object.entries(view.state.values).map(([block, inputs]) => [block, chosen(Object.values(inputs)[0])]);
  const submission = { user: user.id, metadata: view.private_metadata, values: Object.fromEntries(fields) };
  return actingAs(submitted, () => handle(submission, context));
}

export async function submitForm(
  { body, ack }: { body: unknown; ack(response?: ViewResponseAction): Promise<void> },
  context: Context,
): Promise<void> {
  const outcome = outcomeOf(() => handleForm(body, context));
  const inTime = await within(FORM_PATIENCE, outcome, context);
  if (inTime) {
    await ack(answerTo(inTime));
  } else {
    // On top of the form, which keeps what was typed in case it is refused.
    const { user, trigger_id, view } = Submitted.parse(body);
    const waiting = { external_id: `waiting:${trigger_id}` };
    await ack({ response_action: 'push', view: { ...waitingModal(), ...waiting } });
    const [{ modal, problem }] = await Promise.all([outcome, delay(ACK_SETTLES_MS)]);
    if (modal) await context.get(Slack).ifAllowed(({ views }) => views.update({ view_id: view.id, view: modal }));
    await endWait({ user: user.id, waiting }, { modal: modal && nextStepModal(), problem }, context);
  }
  if (!(await outcome).problem) await refreshHome(Interaction.parse(body).user.id, context);
}
