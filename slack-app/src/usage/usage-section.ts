import type { KnownBlock } from '@slack/types';
import { ReportUsage } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { usageBlocks } from '../cards/usage.js';

export async function usageSection(user: string, { send, get }: Context): Promise<KnownBlock[]> {
  const report = await send(new ReportUsage({ personId: user }));
  const isNewHere = !report.workspaces.length && !report.own.month.calls;
  return isNewHere ? [] : usageBlocks(user, report, get(Settings).timeZone);
}
