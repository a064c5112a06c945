import { activitySubject, TurnActivity, type Turn } from '#contracts';
import { Live, type Context } from '#eventing';
import type { Delta, Step } from '#worker-protocol';

/** For the web page, whose readers may see all of a transcript. Slack is shown less, on subjects of its own. */
export function publishActivity(message: Delta | Step, turn: Turn | undefined, { get }: Context): void {
  if (turn) get(Live).publish(activitySubject(turn.id), TurnActivity.parse(message));
}
