import type { Demo } from '../demos.js';

const REASON = 'Please sign in for me. In this demo, anything that you do on my screen will do.';
const OUTCOME = /.*[Yy]our take-over request.*/;

/** The outcome comes as the call's result, or as a new turn once the card has parked. */
export const takeOverDemo: Demo = {
  example: 'Ask me to sign in for you',
  asked: /ask me to (sign in|take over)|your take-over request/i,
  play({ prompt, results }) {
    const outcome = results[0] ?? OUTCOME.exec(prompt)?.[0];
    if (outcome) return { text: `This is all that I was told:\n\n> ${outcome}` };
    return { tool: 'request_take_over', input: { reason: REASON } };
  },
};
