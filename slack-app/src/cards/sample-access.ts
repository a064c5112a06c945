import type { Call } from '#contracts';

export const sampleCall: Call = {
  kind: 'call',
  what: 'command',
  title: 'In its own computer',
  detail: 'bot.detail',
  digest: 'digest',
};

/** Takes two messages, and holds a character that needs a marker. */
export const SAMPLE_COMMAND = `echo "a\u200Bb"\n${'echo step\n'.repeat(900)}`;
