import { setTimeout as delay } from 'node:timers/promises';
import { ComputerInput, type ScreenAction } from '#worker-protocol';
import { perform, type Signals } from '../desktop/actions.js';
import type { Display } from '../desktop/display.js';
import { reasonOf } from '../text.js';
import type { LocalHalf, LocalResult } from './local-half.js';

const SETTLE_MS = 300;
const CANCELLED: LocalResult = { ok: false, text: 'The call was cancelled, and the rest of its actions did not run.' };
const TAKEN_OVER =
  'A person took over the screen, so there is no screenshot, and an action may be half done. ' +
  'Your next call waits until they hand it back: look before you act.';

async function pointerOn(display: Display, signal: AbortSignal): Promise<string> {
  const [, x, y] = /x:(\d+) y:(\d+)/.exec(await display.xdotool(['getmouselocation'], { signal })) ?? [];
  return `The pointer is at ${x}, ${y}.`;
}

async function act(actions: ScreenAction[], display: Display, signals: Signals, blind: boolean): Promise<LocalResult> {
  const { cancelled, interrupted } = signals;
  const { ran, problem } = await perform(actions, display, signals);
  const count = `Ran ${ran} of ${actions.length} actions.`;
  const failure = problem === undefined ? '' : ` Action ${ran + 1} (${actions[ran]?.action}) failed: ${problem}`;
  try {
    await delay(SETTLE_MS, undefined, { signal: cancelled });
    interrupted.throwIfAborted();
    const [pointer, bytes] = await Promise.all([
      pointerOn(display, cancelled),
      blind ? undefined : display.screenshot(cancelled),
    ]);
    interrupted.throwIfAborted();
    // Also after a failed action, since the runtime gives a model no image with a failure.
    return {
      ok: true,
      text: `${count}${failure}\n${pointer} ${bytes ? 'The screenshot follows.' : 'Your model cannot see screenshots.'}`,
      images: bytes && [{ mimeType: 'image/png', bytes }],
    };
  } catch (error) {
    if (interrupted.aborted) return { ok: false, text: `${count} ${TAKEN_OVER}` };
    throw new Error(`${count}${failure}\nThe screenshot failed: ${reasonOf(error)}`, { cause: error });
  }
}

/** The gateway checks the call and, if need be, asks a person. Only then does anything run. */
export const useComputer: LocalHalf = async (input, { forward, desktop, cancelled, blind }) => {
  const leave = await forward();
  if (!leave.ok) return leave;
  try {
    const { actions } = ComputerInput.parse(input);
    return await desktop.use(cancelled, (display, interrupted) =>
      act(actions, display, { cancelled, interrupted }, blind),
    );
  } catch (error) {
    return cancelled.aborted ? CANCELLED : { ok: false, text: reasonOf(error) };
  }
};
