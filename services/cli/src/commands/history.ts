import { Id, ListTasksNumbered, Refusal, usageLine, wholeHistory, type TaskHistory } from '#contracts';
import type { RunningServices } from '#eventing';
import { OperatorError, type Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import { loadModules } from '../services/modules.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

const NUMBERED = /^(?:([\w./-]+)?#)?(\d{1,9})$/;
const FORMS = 'give its number, as in 3 or shop#3, or its id';

export async function history(given: Settings, wanted: string | undefined): Promise<Answer> {
  if (!wanted) throw new OperatorError(`Name a task: ${FORMS}. A shell takes a bare #3 for a comment`);
  if (!NUMBERED.test(wanted) && !Id.safeParse(wanted).success) {
    throw new OperatorError(`"${wanted}" names no task; ${FORMS}`);
  }
  return withServers(given, async (settings, stopped) =>
    withServices(settings, await loadModules(stopped ? ['ledger', 'identity'] : []), (services) =>
      historyOf(wanted, services),
    ),
  );
}

export async function historyOf(wanted: string, { send }: Pick<RunningServices, 'send'>): Promise<Answer> {
  const found = await wholeHistory(await idOf(wanted, send), send).catch((error: unknown) => {
    throw error instanceof Refusal ? new OperatorError(`No task has the id "${wanted}"; ${FORMS}`) : error;
  });
  const { task, usage, entries } = found;
  return { json: { task, usage, entries }, lines: linesOf(found) };
}

async function idOf(wanted: string, send: RunningServices['send']): Promise<string> {
  const [, name, digits] = NUMBERED.exec(wanted) ?? [];
  if (!digits) return wanted;
  const number = Number(digits);
  const tasks = (await send(new ListTasksNumbered({ number }))).filter(
    ({ project, repo }) => !name || [project, repo].some((word) => word.toLowerCase() === name.toLowerCase()),
  );
  const [match, rival] = tasks;
  if (!match) {
    const where = name ? `No project named ${name}` : 'No project';
    throw new OperatorError(`${where} has a task #${number}; \`adjutant export\` lists the tasks`);
  }
  if (!rival) return match.id;
  const choices = tasks.map((task) =>
    tasks.some((other) => other !== task && other.project === task.project)
      ? `${task.id} (${task.repo})`
      : `${task.project}#${number}`,
  );
  throw new OperatorError(`Several projects have a task #${number}; name one of ${choices.join(', ')}`);
}

function linesOf({ task, usage, entries, total }: TaskHistory): string[] {
  return [
    `${task.project}#${task.number}: ${task.title}`,
    `Now ${task.status.replace('_', ' ')}${task.pullRequest ? `, ${task.pullRequest}` : ''}`,
    `Usage: ${usageLine(usage)}`,
    '',
    ...entries.map(({ number, at, text, cause }) => {
      const time = at.slice(0, 19).replace('T', ' ');
      return `${String(number).padStart(String(total).length)}  ${time}  ${text}${cause ? `  ← ${cause}` : ''}`;
    }),
    '',
    '← names the step that led to it. Times are in UTC.',
  ];
}
