import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const TITLE = 'Look into the blurry logo';
const FINDING = 'Nothing needs to change: the home page has no image that could blur.';
const QUESTIONS = [{ question: 'In which browser is it blurry?', options: ['Firefox', 'Safari', 'Chrome'] }];
const SEARCH = "sleep 20; grep -c '<img' public/index.html || true";

function engineer({ messages, prompt, results }: CompletionRequest): Completion {
  const said = messages.flatMap(({ role, content }) => (role === 'system' ? [] : [content])).join('\n');
  if (!said.includes('question card')) return { tool: 'ask_user', input: { questions: QUESTIONS } };
  if ((results.at(-1) ?? prompt).includes('question card')) {
    return { tool: 'bash', input: { description: 'Look for images', command: SEARCH } };
  }
  const replies = [...said.matchAll(/wrote in the task's thread: (.*)/g)].map(([, words]) => `I was told: ${words}`);
  return { text: [FINDING, ...replies].join('\n\n') };
}

function coordinator({ prompt, results: [first, second] }: CompletionRequest): Completion {
  const reported = /engineer on task #(\d+)/.exec(prompt)?.[1];
  if (reported) {
    const done = { tool: 'update_task', input: { task: Number(reported), status: 'done' } };
    return first ? { text: 'The engineer found nothing to change.' } : done;
  }
  if (!first) return { tool: 'create_task', input: { title: TITLE, acceptance: 'We know why the logo is blurry.' } };
  const task = Number(/"task": ?(\d+)/.exec(first)?.[1]);
  if (!task) return { text: first };
  if (!second) return { tool: 'dispatch_worker', input: { task } };
  return { text: "An engineer is on it. Answer its question, then reply in the task's thread while it works." };
}

/** An engineer that asks a question, can be steered, and ends with a report. */
export const reportDemo: Demo = {
  example: TITLE,
  asked: new RegExp(`wrote: .*${TITLE}|${FINDING}`, 'i'),
  play: (request) => (request.tools.includes('dispatch_worker') ? coordinator(request) : engineer(request)),
};

export const isOnReportDemo = ({ messages }: CompletionRequest): boolean =>
  messages.some(({ content }) => new RegExp(`Task #\\d+: ${TITLE}`).test(content));
