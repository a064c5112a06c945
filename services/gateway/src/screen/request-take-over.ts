import { z } from 'zod';
import { idFrom, isJob, isQuiet, textOwnerOf, type TakeOver } from '#contracts';
import { hold } from '../cards/hold.js';
import { tool } from '../tools/tool.js';

const WAITING =
  'Your take-over card is waiting. Your turn ends here, and you will be told when the person is done. Do not ask again.';

export const requestTakeOver = tool({
  name: 'request_take_over',
  description:
    'Ask the person you work for to take control of your screen, for what only they should do: a sign-in, a one-time ' +
    'code, a CAPTCHA. Never ask for a password in chat. First bring up the page in the desktop browser, which stays ' +
    'open. You are not told what they type. If they are not done at once your turn ends, and you are told later.',
  input: z.object({
    reason: z.string().trim().min(1).max(500).describe('What they should do, on which site, and why. Plain text.'),
  }),
  hasOwnCard: true,
  offeredTo: (turn) => !isQuiet(turn),
  async run({ reason }, caller) {
    const since = Date.now();
    const { turn, callId, texts } = caller;
    const id = idFrom('take-over', callId);
    const action: TakeOver = {
      kind: 'take-over',
      reason: await texts.put(textOwnerOf(turn.agent), id, reason),
      taskId: isJob(turn.agent) ? turn.agent.taskId : undefined,
    };
    return (await hold({ id, turn, action, since }, caller))?.outcome ?? WAITING;
  },
});
