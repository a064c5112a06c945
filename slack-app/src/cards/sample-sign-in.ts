import type { KnownBlock } from '@slack/types';
import { SignInFailure } from '#contracts';
import type { Card } from './blocks.js';
import { accountBlocks, codeCard, failedCard, signedInCard, signInAgainCard } from './sign-in.js';

const account = { login: 'octocat', plan: 'business' };
const code = {
  attemptId: 'attempt',
  userCode: 'WDJB-MJHT',
  url: 'https://github.com/login/device',
  expiresAt: '2026-01-05T09:45:00Z',
};

export const SIGN_IN_CARDS: [name: string, card: Card][] = [
  ['sign-in code', codeCard(code)],
  ['signed in', signedInCard(account)],
  ['sign in again', signInAgainCard('card')],
  ...SignInFailure.options.map((reason): [string, Card] => [`sign-in ended: ${reason}`, failedCard(reason, 'card')]),
];

export const ACCOUNT_SECTIONS: [name: string, blocks: KnownBlock[]][] = [
  ['account, signed out', accountBlocks({})],
  ['account, signing in', accountBlocks({ ...account, code })],
  ['account, signed in', accountBlocks(account)],
];
