import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const COMMAND = 'date >> visits.txt && cat visits.txt';
const HOW = 'To choose whether I ask first, open App Home, go to Bots and press **Access**.';

/** The call that an approval's turn is told to make again. */
export function callToRepeat(prompt: string): Completion | undefined {
  const [, tool, input] = /^Tool: (\w+)\nArguments: (\{.*\})$/m.exec(prompt) ?? [];
  return tool && input ? { tool, input: JSON.parse(input) } : undefined;
}

function play({ prompt, results: [result] }: CompletionRequest): Completion {
  const refusal = /Your (command|edit|tool call) (was declined|was withdrawn|expired)/.exec(result ?? prompt);
  if (refusal) return { text: `The ${refusal[1]} ${refusal[2]}, so it did not run.` };
  const repeat = callToRepeat(prompt);
  if (result === undefined) return repeat ?? { tool: 'bash', input: { command: COMMAND, description: 'Log a visit' } };
  const output = `\`\`\`\n${result.replace(/\s*<shellId.*/s, '')}\n\`\`\``;
  return { text: `${repeat ? 'I made the call that you approved.' : 'I logged it.'} It gave:\n${output}\n${HOW}` };
}

/** It also takes up a call of any other demo whose card was answered late. */
export const accessDemo: Demo = {
  example: 'Log a visit',
  asked: /log\s+a\s+visit|Your (command|edit|tool call) (was|expired)/i,
  play,
};
