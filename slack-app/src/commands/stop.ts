import { StopWork } from '#contracts';
import { stopAnswer } from '../cards/work-status.js';
import { openTasksIn, scopeOf } from './scope.js';
import type { TypedCommand } from './typed-command.js';

export const stop: TypedCommand = {
  word: 'stop',
  help: 'Ends your work in this thread: the turn, queued messages, open cards and background commands. As a new direct message, in all your threads.',
  async run(invocation, context) {
    const { id, bot } = invocation;
    const scope = scopeOf(invocation);
    const { conversations } = await context.send(new StopWork({ ...scope, id }));
    const tasks = (await openTasksIn(scope, context)).length;
    return stopAnswer({ inThread: Boolean(scope.threadTs), bot: bot?.name, conversations, tasks });
  },
};
