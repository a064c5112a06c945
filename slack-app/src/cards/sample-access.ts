import type { Call, Change } from '#contracts';

export const sampleCall: Call = {
  kind: 'call',
  what: 'command',
  title: 'In its own computer',
  detail: 'bot.detail',
  digest: 'digest',
};

export const sampleConnectorCall: Call = {
  ...sampleCall,
  what: 'tool',
  title: 'create_issue',
  connector: { title: 'Linear', auth: 'oauth' },
};

export const SAMPLE_CHANGES: Change[] = [
  { connector: 'linear', tool: 'create_issue', outcome: 'succeeded', approvalId: 'card' },
  { connector: 'notion', tool: 'update-page', outcome: 'unknown' },
];

/** Takes two messages, and holds a character that needs a marker. */
export const SAMPLE_COMMAND = `echo "a\u200Bb"\n${'echo step\n'.repeat(900)}`;
