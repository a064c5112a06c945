import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const COUNT = 'for n in $(seq 20); do echo "count $n"; sleep 1; done';

function count({ prompt, results }: CompletionRequest): Completion {
  // After a steering message the count goes on, and the runtime says when it is done.
  if (results.length || prompt.includes('<system_notification>')) return { text: 'I have counted to twenty.' };
  return {
    tool: 'bash',
    input: { description: 'Count slowly. Try status, stop, or: Say hello instead', command: COUNT },
  };
}

function build({ prompt, results }: CompletionRequest): Completion {
  if (prompt.includes('was lost')) return { text: 'The build was lost when my computer stopped.' };
  const exitCode = /exit code (\d+)/.exec(prompt)?.[1];
  if (exitCode) return { text: `The build has ended, with exit code ${exitCode}.` };
  if (results.length)
    return { text: 'It takes twenty seconds, and I will tell you when it ends. Try `status` or `stop`.' };
  return { tool: 'bash', input: { description: 'Build', command: 'sleep 20; echo pretend build done', mode: 'async' } };
}

export const steeringDemos: Demo[] = [
  { example: 'Count slowly', asked: /count slowly/i, play: count },
  { example: 'Say hello instead', asked: /say hello instead/i, play: () => ({ text: 'Hello!' }) },
  { example: 'Build in the background', asked: /build in the background|pretend build done/i, play: build },
];
