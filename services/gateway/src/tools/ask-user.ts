import { z } from 'zod';
import { AskedQuestions, idFrom, isJob, isQuiet, textOwnerOf, type Asking } from '#contracts';
import { hold } from '../cards/hold.js';
import { tool } from './tool.js';

const WAITING =
  'Your question card is waiting. Your turn ends here, and you will be told the answer. Do not ask again.';

export const askUser = tool({
  name: 'ask_user',
  description:
    'Ask the person you work for, in a card, when you need a choice or a fact that only they have. Put everything ' +
    'that you need into one call. If they do not answer at once your turn ends, and you are told the answer later. ' +
    'They may write their own answer to any question, or give none. An answer approves no push, command or edit.',
  input: z.object({ questions: AskedQuestions }),
  readOnly: true,
  offeredTo: (turn) => !isQuiet(turn),
  async run({ questions }, caller) {
    const since = Date.now();
    const { turn, callId, texts } = caller;
    const id = idFrom('question', callId);
    const action: Asking = {
      kind: 'question',
      questions: await texts.put(textOwnerOf(turn.agent), id, JSON.stringify(questions)),
      taskId: isJob(turn.agent) ? turn.agent.taskId : undefined,
    };
    return (await hold({ id, turn, action, since }, caller))?.outcome ?? WAITING;
  },
});
