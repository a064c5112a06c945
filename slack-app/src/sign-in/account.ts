import { randomUUID } from 'node:crypto';
import type { KnownBlock } from '@slack/types';
import { Disconnect, ReadAccount } from '#contracts';
import type { Context } from '#eventing';
import { accountBlocks, DISCONNECT, SIGN_IN } from '../cards/sign-in.js';
import type { Controls } from '../controls/controls.js';
import { requestSignIn } from './request-sign-in.js';

export const accountSection = async (personId: string, { send }: Context): Promise<KnownBlock[]> =>
  accountBlocks(await send(new ReadAccount({ personId })));

export const accountControls: Controls = {
  buttons: {
    [SIGN_IN]: ({ user, value }, context) =>
      requestSignIn(user, { attemptId: randomUUID(), cardId: value || undefined, again: true }, context),
    [DISCONNECT]: async ({ user }, { send }) => void (await send(new Disconnect(user, {}))),
  },
};
