import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const COMMAND = 'date >> visits.txt && cat visits.txt';
const HOW = 'To have me ask first, open App Home, go to Bots, press **Access** and choose Supervised.';

function play({ prompt, results: [result] }: CompletionRequest): Completion {
  const refusal = /Your command (was declined|was withdrawn|expired)/.exec(result ?? prompt);
  if (refusal) return { text: `The command ${refusal[1]}, so I logged nothing.` };
  if (result === undefined) return { tool: 'bash', input: { command: COMMAND, description: 'Log a visit' } };
  if (!result.includes('exit code 0')) return { text: result };
  return { text: `Logged. The visits so far:\n\`\`\`\n${result.replace(/\s*<shellId.*/s, '')}\n\`\`\`\n${HOW}` };
}

export const accessDemo: Demo = { example: 'Log a visit', asked: /log\s+a\s+visit|Your command (was|expired)/i, play };
