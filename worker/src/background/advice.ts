import { MAX_BACKGROUND_COMMANDS } from '#worker-protocol';
import { head } from '../text.js';
import type { Shell } from './shell.js';

export const PROCESSES_END =
  'Start servers with mode "async". They, and every other process you start, are stopped when you end your turn. ' +
  'If you need the result of a command that is still running, wait for it with read_bash first.';

const COMMANDS_GO_ON =
  `A command that you start with mode "async" keeps running after you end your turn, up to ${MAX_BACKGROUND_COMMANDS} at once. ` +
  'You are woken when it ends and told if it is lost, so end your turn rather than wait, and stop a server that is no longer needed. ' +
  'Once the turn that started it is over it has no network and cannot reach GitHub with git, so fetch and install first. ' +
  'Every other process is stopped when you end your turn, also one started with & or nohup.';

const FROM_EARLIER =
  'These still run from earlier turns. read_bash and stop_bash do not know them: read the log, or use kill.';

/** What an agent whose commands may outlive its turn is told of them. */
export function backgroundAdvice(running: Shell[]): string {
  const lines = running.map(
    ({ pid, logPath, command }) => `- pid ${pid}, log ${logPath}: ${JSON.stringify(head(command, 200))}`,
  );
  return [COMMANDS_GO_ON, ...(lines.length ? [FROM_EARLIER, ...lines] : [])].join('\n');
}
