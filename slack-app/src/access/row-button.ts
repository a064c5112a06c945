import type { Button } from '@slack/types';
import { FindAccess, type BotView } from '#contracts';
import type { Context } from '#eventing';
import { accessButton } from '../cards/access.js';

export const accessRowButton = async ({ id }: BotView, { send }: Context): Promise<Button> =>
  accessButton(id, await send(new FindAccess({ botId: id })));
