import { BeginLanding, CheckStillApproved, EndLanding, FindTask, Refusal, tasksTouchedBy, shortSha } from '#contracts';
import type { Push, RefUpdate, Turn } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { failureFrom, type Result } from '../cards/result.js';
import { accessOf, checkMayChangeTasks } from './access.js';
import { Mirrors, type Mirror } from './mirrors.js';
import { pushUpstream, refusalIn } from './push-upstream.js';
import { branchOf, isAncestor, shortName, type Refs } from './repository.js';
import { checkMayWrite } from './rules.js';

/** `heads` is where the refs stand, when someone has built on the push since it landed. */
type Landing = Result & { heads?: Refs };

/** Which attempts may have reached GitHub without an answer. Such a push can still arrive after any look. */
interface Doubts {
  earlier?: boolean;
  now?: boolean;
}

/** Safe to repeat from any point. While it is unknown whether the push landed, it throws and the landings stay open. */
export async function landPush(approvalId: string, turn: Turn, push: Push, context: Context): Promise<Result> {
  const begun: string[] = [];
  const doubts: Doubts = {};
  const attempt = async (): Promise<Landing> => {
    for (const taskId of tasksTouchedBy(push)) {
      const before = await context.send(new FindTask({ id: taskId }));
      doubts.earlier ||= before?.openLandings.includes(approvalId);
      await context.send(new BeginLanding(taskId, { approvalId }));
      begun.push(taskId);
    }
    // A landing that an earlier attempt ended would leave a push made now unrecorded.
    const tasks = await Promise.all(begun.map((id) => context.send(new FindTask({ id }))));
    const mayPush = tasks.every((task) => task?.openLandings.includes(approvalId));
    return lookThenPush(approvalId, turn, push, mayPush, doubts, context);
  };
  const { heads, ...result }: Landing = await attempt().catch(failureFrom);

  const landed = result.succeeded;
  const unanswered = !landed && (doubts.earlier || doubts.now);
  for (const { ref, to, taskId } of push.refs) {
    if (!taskId || !begun.includes(taskId)) continue;
    const sha = landed ? (heads?.get(ref) ?? to) : undefined;
    await context.send(new EndLanding(taskId, { approvalId, landed, sha, unanswered }));
  }
  return result;
}

async function lookThenPush(
  approvalId: string,
  turn: Turn,
  push: Push,
  mayPush: boolean,
  doubts: Doubts,
  context: Context,
): Promise<Landing> {
  // Asked first, since it also renews tokens that GitHub has revoked. A no counts only if nothing has landed yet.
  const denial = await accessOf(turn, push.repo, context)
    .then(checkMayWrite)
    .then(() => checkMayChangeTasks(turn, tasksTouchedBy(push), context))
    .catch(failureFrom);
  const mirrors = context.get(Mirrors);
  const mirror = await mirrors.refresh(push.repo);
  const earlier = await judge(push, mirror);
  if (earlier) return earlier;
  if (!mayPush) throw new Refusal('not-landed', 'GitHub did not take the push.');
  if (denial) return denial;
  // Again, since a large repo takes long to fetch.
  await checkMayChangeTasks(turn, tasksTouchedBy(push), context);
  await context.send(new CheckStillApproved({ id: approvalId }));

  const answer = await pushUpstream(push, mirror, context);
  if (answer.status === 0) return success(push);
  const refusal = refusalIn(answer);
  doubts.now = !refusal;
  const seen = await judge(push, await mirrors.refresh(push.repo));
  if (seen) return seen;
  if (refusal) return { succeeded: false, summary: refusal };
  throw new Error(`The push to ${push.repo} did not get through: ${clip(answer.stderr, 500)}`);
}

export const hasLanded = async (push: Push, { get }: Context): Promise<boolean> =>
  (await judge(push, await get(Mirrors).refresh(push.repo)))?.succeeded ?? false;

/** What GitHub's refs say of a push. Nothing while they all stand where they stood. */
async function judge(push: Push, mirror: Mirror): Promise<Landing | undefined> {
  const moved = push.refs.find(({ ref, from }) => mirror.refs.get(ref) !== from);
  if (!moved) return undefined;
  const arrivals = await Promise.all(push.refs.map((update) => hasArrived(update, mirror)));
  if (arrivals.every(Boolean)) return { ...success(push), heads: mirror.refs };
  return {
    succeeded: false,
    summary: `${shortName(moved.ref)} moved on GitHub while the card waited, so nothing was pushed.`,
  };
}

async function hasArrived({ ref, from, to }: RefUpdate, { dir, refs }: Mirror): Promise<boolean> {
  const now = refs.get(ref);
  if (now === to) return true;
  if (!to || !now || branchOf(ref) === undefined) return false;
  // Someone may have built on it between the push and this look. A branch that always had the commit proves nothing.
  return (await isAncestor(dir, to, now)) && !(from && (await isAncestor(dir, to, from)));
}

function success({ refs }: Push): Result {
  const said = refs.map(({ ref, to }) =>
    to ? `Pushed ${shortSha(to)} to ${shortName(ref)}.` : `Deleted ${shortName(ref)}.`,
  );
  return { succeeded: true, summary: clip(said.join(' '), 2000) };
}
