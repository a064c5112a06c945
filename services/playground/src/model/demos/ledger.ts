import type { CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

/** The task whose thread a message is in, as the coordinator is told. */
export const taskOfThread = ({ messages }: CompletionRequest): number =>
  Number(/This is the thread of task #(\d+)/.exec(messages[0]?.content ?? '')?.[1]);

const FILE = /file tasks?: *(.+)/i;

const fileDemo: Demo = {
  example: 'File tasks: a logo, a search box',
  asked: FILE,
  play({ prompt, results }) {
    const title = FILE.exec(prompt)?.[1]?.split(/, */)[results.length];
    return title ? { tool: 'create_task', input: { title } } : { text: 'Filed. Nobody has started on them.' };
  },
};

const NEXT = /do (?:this|task #?(\d+)) next/i;

const nextDemo: Demo = {
  example: 'Do task 2 next',
  asked: NEXT,
  play(request) {
    const task = Number(NEXT.exec(request.prompt)?.[1]) || taskOfThread(request);
    const [result] = request.results;
    if (!task) return { text: 'Which task? Name its number, or say it in its thread.' };
    if (result === undefined) return { tool: 'update_task', input: { task, priority: 'next' } };
    return { text: result.startsWith('{') ? `Task #${task} goes next.` : result };
  },
};

export const LEDGER_DEMOS = [fileDemo, nextDemo];
