import { randomUUID } from 'node:crypto';
import type { Push, Turn } from '#contracts';

export const shaOf = (digit: string) => digit.repeat(40);

export const aTurn = (fields: Partial<Turn> = {}): Turn => ({
  id: randomUUID(),
  conversationId: randomUUID(),
  agent: { kind: 'bot', botId: 'chief-ada' },
  computerId: 'bot-chief-ada',
  requester: 'ada',
  prompt: 'chief-ada.prompt',
  audience: { kind: 'thread', channel: 'dm-ada', ts: '1.000001' },
  ...fields,
});

export const aPush = (fields: Partial<Push> = {}): Push => ({
  kind: 'push',
  repo: 'acme/shop',
  refs: [{ ref: 'refs/heads/footer', to: shaOf('a'), rewritesHistory: false }],
  commits: [{ sha: shaOf('a'), subject: 'Add a footer' }],
  commitCount: 1,
  files: [{ path: 'public/index.html', added: 1, removed: 0 }],
  fileCount: 1,
  added: 1,
  removed: 0,
  sensitivePaths: [],
  ...fields,
});
