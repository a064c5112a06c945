import { FindScreen, idFrom, isJob, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import type { ToolResult } from '#worker-protocol';
import { hold } from '../cards/hold.js';

const PARKED =
  'This has not run, because a person is in control of your screen. Your turn ends here, and you will be told when ' +
  'they hand it back.';

/**
 * Holds a turn's next action until the driver hands back, behind a card that says so. It parks much later than other
 * cards, since that would end the server that the person may have come to try.
 */
export async function waitForDriver(turn: Turn, context: Context): Promise<ToolResult> {
  const { driver } = await context.send(new FindScreen(turn));
  if (!driver) return { ok: true, text: '' };
  const id = idFrom('screen-wait', turn.id, driver.viewerId, driver.since);
  const action = { kind: 'screen-wait', driver, taskId: isJob(turn.agent) ? turn.agent.taskId : undefined } as const;
  const seconds = context.get(Settings).screenWaitSeconds;
  const card = await hold({ id, turn, action, since: Date.now(), seconds }, context);
  return card?.status === 'answered' ? { ok: true, text: '' } : { ok: false, text: card?.outcome ?? PARKED };
}
