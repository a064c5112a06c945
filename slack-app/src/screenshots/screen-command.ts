import { BeginUpload, FindScreen, FindUpload, Refusal } from '#contracts';
import { SCREENSHOT_MS, ScreenshotOutcome, screenshotSubject, textOwnerOf } from '#contracts';
import type { ScreenshotWish } from '#contracts';
import { Blobs, Live, type Context } from '#eventing';
import { notice } from '../cards/notices.js';
import type { TypedCommand } from '../commands/typed-command.js';
import { uploads } from '../files/upload.js';
import { Uploader } from '../files/uploader.js';
import { Outbox } from '../outbox/outbox.js';
import { voiceOf } from '../replies/speaker.js';
import { targetOf } from './target.js';

const DRIVEN = 'Someone else has taken over that screen, so there is no screenshot until they hand it back.';
const WAKING = 'The computer is still waking up. Send `screen` again in a moment.';
const ASLEEP = 'The computer is asleep, so its screen shows nothing. It wakes with the next message.';
const SENT_APART = 'I sent the screenshot to your direct messages.';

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
