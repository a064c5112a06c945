import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { generatedOnce } from '#platform';

export interface Tokens {
  bot: string;
  app: string;
  signingSecret: string;
}

export const loadTokens = (dir: string): Tokens => ({
  bot: generatedOnce(join(dir, 'bot-token'), () => `xoxb-${randomUUID()}`),
  app: generatedOnce(join(dir, 'app-token'), () => `xapp-${randomUUID()}`),
  signingSecret: generatedOnce(join(dir, 'signing-secret'), () => randomUUID().replaceAll('-', '')),
});
