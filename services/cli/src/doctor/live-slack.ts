import { randomUUID } from 'node:crypto';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { messageOf } from '#platform';
import { SAMPLES, type Sample } from '../../../../slack-app/src/index.js';
import { check, failed, passed, skipped, type Finding, type Outcome } from '../checks/finding.js';
import { slackClient, type SlackSettings } from '../checks/slack.js';

export const DIFFERS =
  'If the checks above pass, the service differs from what Adjutant assumes: please report this line.';

const Invalid = z.object({
  data: z.object({
    error: z.enum(['invalid_blocks', 'invalid_view', 'msg_blocks_too_long']),
    errors: z.array(z.object({ pointer: z.string().optional(), message: z.string().optional() })).default([]),
  }),
});

const plain = (text: string): { type: 'plain_text'; text: string } => ({ type: 'plain_text', text });

/** What Slack has against a sample, if anything. */
async function objectionTo({ surface, blocks }: Omit<Sample, 'name'>, slack: WebClient): Promise<string | undefined> {
  const payloads = {
    message: { blocks },
    home: { view: { type: 'home' as const, blocks } },
    modal: { view: { type: 'modal' as const, title: plain('Adjutant'), submit: plain('Save'), blocks } },
  };
  try {
    return void (await slack.blocks.validate(payloads[surface]));
  } catch (error) {
    const invalid = Invalid.safeParse(error).data?.data;
    if (!invalid) throw error;
    return [invalid.error, ...invalid.errors.map(({ pointer = '', message = '' }) => `${pointer} ${message}`)].join(
      ', ',
    );
  }
}

async function validateCards(slack: WebClient): Promise<Outcome> {
  if (!(await objectionTo({ surface: 'message', blocks: [{ type: 'header', text: plain('') }] }, slack))) {
    return failed('blocks.validate accepts an empty header, so its word proves nothing', DIFFERS);
  }
  const objections: string[] = [];
  for (const sample of SAMPLES) {
    const objection = await objectionTo(sample, slack);
    if (objection) objections.push(`${sample.name} (${objection})`);
  }
  if (objections.length) return failed(`Slack refuses ${objections.join('; ')}`, DIFFERS);
  return passed(`blocks.validate accepts all ${SAMPLES.length}`);
}

async function readOwnUser(slack: WebClient): Promise<Outcome> {
  const { user_id = '' } = await slack.auth.test();
  const { user } = await slack.users.info({ user: user_id });
  if (user?.is_bot && user.team_id) return passed('users.info gives the team, and marks a bot');
  return failed('users.info does not give the team of the app, or mark it as a bot', DIFFERS);
}

/** Adjutant finds a post again by its metadata, which is what keeps a crash from doubling it. */
async function postAndFind(slack: WebClient, channel: string): Promise<Outcome> {
  const id = randomUUID();
  const metadata = { event_type: 'adjutant_doctor', event_payload: { id } };
  const text = 'A check of the installation. This message deletes itself.';
  const { ts = '' } = await slack.chat.postMessage({ channel, text, metadata, username: 'Adjutant doctor' });
  try {
    await slack.chat.update({ channel, ts, text: `${text} Edited.`, metadata });
    const { messages } = await slack.conversations.replies({ channel, ts, include_all_metadata: true });
    if (!JSON.stringify(messages?.[0]?.metadata ?? {}).includes(id)) return failed('the metadata was lost', DIFFERS);
    return passed('a message was posted, edited, found by its metadata and deleted');
  } finally {
    await slack.chat.delete({ channel, ts }).catch((error: unknown) => {
      throw new Error(`the message ${ts} could not be deleted: ${messageOf(error)}`);
    });
  }
}

export async function checkSlackLive({ botToken, apiUrl }: SlackSettings, channel?: string): Promise<Finding[]> {
  const slack = slackClient(botToken, apiUrl);
  // Only for what is safe to send twice.
  const patient = slackClient(botToken, apiUrl, { rejectRateLimitedCalls: false, retryConfig: { retries: 2 } });
  return [
    await check('Live: Slack cards', DIFFERS, () => validateCards(patient)),
    await check('Live: Slack people', DIFFERS, () => readOwnUser(patient)),
    await check(
      'Live: Slack messages',
      `Give --channel the id of a channel that the app is in. ${DIFFERS}`,
      async () =>
        channel ? postAndFind(slack, channel) : skipped('it posts a message', 'Name a channel with `--channel ID`.'),
    ),
  ];
}
