import { BeginUpload, botComputer, FindBot, FindScreen, FindUpload, FindWork, isJob, Refusal } from '#contracts';
import { SCREENSHOT_MS, ScreenshotOutcome, screenshotSubject, textOwnerOf } from '#contracts';
import type { Agent, ScreenshotWish } from '#contracts';
import { Blobs, Live, type Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { agentFor } from '../commands/agent-for.js';
import { scopeOf } from '../commands/scope.js';
import type { Invocation, TypedCommand } from '../commands/typed-command.js';
import { uploads } from '../files/upload.js';
import { Uploader } from '../files/uploader.js';
import { Outbox } from '../outbox/outbox.js';
import { voiceOf } from '../replies/speaker.js';

const DRIVEN = 'Someone else has taken over that screen, so there is no screenshot until they hand it back.';
const WAKING = 'The computer is still waking up. Send `screen` again in a moment.';
const ASLEEP = 'The computer is asleep, so its screen shows nothing. It wakes with the next message.';
const SENT_APART = 'I sent the screenshot to your direct messages.';

interface Target {
  agent: Agent;
  computerId: string;
}

/** A job that runs in this thread for the author is what they are watching, unless their bot works here too. */
async function targetOf(invocation: Invocation, context: Context): Promise<Target> {
  const scope = scopeOf(invocation);
  const { turns } = scope.threadTs ? await context.send(new FindWork(scope)) : { turns: [] };
  const running = turns.filter(({ state }) => state === 'running').map(({ turn }) => turn);
  const busy = running.find(({ agent }) => agent.kind === 'bot') ?? running.find(({ agent }) => isJob(agent));
  if (busy) return busy;
  const agent = await agentFor(invocation, context);
  if (agent.kind !== 'bot') {
    throw new Refusal('no-screen', 'A coordinator has no screen, and no engineer or verifier is working for you here.');
  }
  const bot = await context.send(new FindBot({ id: agent.botId }));
  if (bot?.owner !== scope.by) throw new Refusal('not-owner', "Only a bot's owner can see its screen.");
  return { agent, computerId: botComputer(agent.botId) };
}

async function capture(computerId: string, blob: string, person: string, { send, get }: Context): Promise<void> {
  const look = async (): Promise<ScreenshotWish> => {
    const { power, driver } = await send(new FindScreen({ computerId }));
    if (power !== 'awake') throw new Refusal('not-awake', power === 'asleep' ? ASLEEP : WAKING);
    if (driver && driver.personId !== person) throw new Refusal('driven', DRIVEN);
    return { blob, driving: Boolean(driver) };
  };
  const outcome = await get(Live)
    .request(screenshotSubject(computerId), await look(), ScreenshotOutcome, SCREENSHOT_MS + 5000)
    .catch((): ScreenshotOutcome => ({ end: 'failed', problem: 'The computer did not answer.' }));
  if (!outcome) throw new Refusal('not-awake', WAKING);
  if (outcome.end === 'driven') throw new Refusal('driven', DRIVEN);
  if (outcome.end === 'failed') throw new Refusal('no-screenshot', `There is no screenshot. ${outcome.problem ?? ''}`);
  // Someone may have taken over meanwhile, and the computer's word is not enough.
  await look();
}

export const screen: TypedCommand = {
  word: 'screen',
  help: "Sends you a screenshot of the agent's computer. From a channel, it goes to your direct messages.",
  async run(invocation, context) {
    const { id, message } = invocation;
    const { send, get, store } = context;
    const { author, direct, thread } = message;
    const { agent, computerId } = await targetOf(invocation, context);
    const parcel = { turnId: id, id, blob: `${textOwnerOf(agent)}/uploads/${id}`, name: 'screen.png' };
    try {
      if (!(await send(new FindUpload(parcel)))) {
        await capture(computerId, parcel.blob, author, context);
        await store.run(uploads, new BeginUpload(id, { id }, `begin-${id}`));
      }
      const here = { channel: thread.channel, threadTs: thread.ts, person: author };
      const to = { ...(direct ? here : await get(Outbox).directTo(author)), ...(await voiceOf(agent, context)) };
      await get(Uploader)
        .uploadOnce(parcel, to)
        .catch((error: unknown) => {
          throw error instanceof Refusal
            ? new Refusal('not-sent', `The screenshot was not sent: ${error.message}.`)
            : error;
        });
    } catch (error) {
      // Any other failure is tried again, with the same picture.
      if (error instanceof Refusal) await get(Blobs).delete(parcel.blob);
      throw error;
    }
    await get(Blobs).delete(parcel.blob);
    return direct ? undefined : [notice(SENT_APART)];
  },
};
