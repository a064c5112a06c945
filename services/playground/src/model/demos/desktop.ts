import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const PICTURE = 'desktop.png';

const IN_TERMINAL = [
  { action: 'click', x: 696, y: 772 },
  { action: 'wait', seconds: 3 },
  { action: 'type', text: 'echo "Typed on the screen at $(date +%T)" | tee typed.txt\n' },
  { action: 'wait', seconds: 1 },
];

function play({ results: [used, saved, sent] }: CompletionRequest): Completion {
  if (used === undefined) return { tool: 'computer', input: { actions: IN_TERMINAL } };
  if (!used.startsWith('Ran ')) return { text: `I could not use my screen. ${used}` };
  if (saved === undefined) {
    return { tool: 'bash', input: { description: 'Save the screen', command: `desktop screenshot ${PICTURE}` } };
  }
  if (sent === undefined) return { tool: 'send_file', input: { path: PICTURE } };
  return { text: 'I opened the terminal from my dock and typed in it. Send `screen` to see my screen at any time.' };
}

export const desktopDemo: Demo = { example: 'Use your desktop', asked: /use your desktop/i, play };
