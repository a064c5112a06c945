import { hasHeardSlack, ListSlackNames, waitOf, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { GitHubApi } from '../api/github-api.js';
import { statusText } from './notice-text.js';

export const readStatus = async (task: TaskView, { send, get }: Context): Promise<string> =>
  statusText(task, await get(GitHubApi).slug(), await waitOf(task, send), {
    heardSlack: await hasHeardSlack(task, send),
    names: await send(new ListSlackNames({})),
  });
