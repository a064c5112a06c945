import { createReadStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { FindTask, Refusal, type ApprovalView, type Push, type RefUpdate, type Turn } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { Settings } from '#platform';
import { readFooting } from '../bases/footing.js';
import { cardFor, hold, HELD } from '../cards/hold.js';
import { checkPushForSecrets } from '../secrets/keep-out.js';
import { accessOf } from './access.js';
import { describePush, tipsOf } from './describe-push.js';
import { explain } from './explain.js';
import { noteFailedPush } from './failed-push.js';
import { checkWording } from './commit-wording.js';
import { Mirrors } from './mirrors.js';
import { instructionPathsOf } from './notable-paths.js';
import { reportPush, type PushAnswer, type RefCommand } from './packets.js';
import { readPushBody, type PushBody } from './push-body.js';
import { admitPack, createQuarantine, isConnected, writePack } from './quarantine.js';
import { branchOf, branchRef, range } from './repository.js';
import { checkCommands, checkMayWrite, checkTaskIsLive, checkUpToDate, checkWorkflows } from './rules.js';

const MEBIBYTE = 1024 * 1024;

interface Pusher {
  turn: Turn;
  repo: string;
  hungUp: AbortSignal;
}

/** Gives git's report. A refusal goes inside it, because git hides the body of an HTTP error here. */
export function receivePush(request: IncomingMessage, pusher: Pusher, context: Context): Promise<Buffer> {
  const since = Date.now();
  return context.get(Mirrors).withScratch(async (scratch) => {
    const body = await readPushBody(request, join(scratch, 'request'), context.get(Settings).pushMebibytes * MEBIBYTE);
    if (!body.commands.length) return Buffer.alloc(0);
    const answer = await takePush(body, pusher, context)
      .then(async (card) => answerFor(await hold({ ...card, ...pusher, since }, context)))
      .catch(async (error: unknown): Promise<PushAnswer> => {
        const text = explain(error);
        await noteFailedPush(pusher.turn, text, context);
        return { text, rejection: text };
      });
    const note = body.options.length ? 'Push options are not passed on to GitHub.\n' : '';
    return reportPush(body, { ...answer, text: note + answer.text });
  });
}

/** Checks a push, and keeps its objects until its card closes. */
async function takePush(body: PushBody, pusher: Pusher, context: Context): Promise<{ id: string; action: Push }> {
  const { commands, file, size, packStart } = body;
  const access = await accessOf(pusher.turn, pusher.repo, context);
  checkMayWrite(access);
  checkCommands(commands, access);
  const { pushMebibytes } = context.get(Settings);
  if (size > pushMebibytes * MEBIBYTE) {
    throw new Refusal('too-large', `The push is larger than the limit of ${pushMebibytes} MiB.`);
  }
  const updates = await Promise.all(commands.map((command) => withTask(command, access.repo, context)));
  const footing = await readFooting(access.task, access.defaultBranch, context);
  const mirror = await context.get(Mirrors).open(access.repo);
  checkUpToDate(commands, mirror.refs);

  const tips = tipsOf(commands);
  const quarantine = await createQuarantine(dirname(file), mirror);
  if (size > packStart) await admitPack(quarantine, createReadStream(file, { start: packStart }));
  if (!(await isConnected(quarantine, tips, mirror))) {
    throw new Refusal('missing-objects', 'The push needs objects that neither it nor GitHub has.');
  }
  const instructions = await instructionPathsOf(pusher.turn, access.repo, context);
  const { push, pathsNewToGitHub } = await describePush(quarantine, updates, mirror, access, instructions, footing);
  const names = [...commands.map(({ ref }) => ref), ...pathsNewToGitHub];
  await checkPushForSecrets(
    { quarantine, newObjects: range(tips, mirror.refs.values()), names },
    { turn: pusher.turn, repo: access.repo },
    context,
  );
  const refs = commands.flatMap(({ ref, from }) => (from ? [] : [ref]));
  await checkWording({ quarantine, newObjects: range(tips, mirror.refs.values()), refs, repo: access.repo }, context);
  checkWorkflows(pathsNewToGitHub, access);

  const { id, exists } = await cardFor(pusher.turn, { repo: access.repo.toLowerCase(), commands }, context);
  if (!tips.length) return { id, action: push };
  const blob = `push-${id}`;
  if (!exists) {
    // Any other branch may be gone by the time the card is answered, so the pack does not lean on one.
    const lasting = [...commands.map(({ from }) => from), mirror.refs.get(branchRef(access.defaultBranch))];
    const pack = join(dirname(file), 'held.pack');
    await writePack(
      quarantine,
      tips,
      lasting.flatMap((sha) => sha ?? []),
      pack,
    );
    await context.get(Blobs).put(blob, createReadStream(pack));
  }
  return { id, action: { ...push, blob } };
}

async function withTask(
  command: RefCommand,
  repo: string,
  { send }: Context,
): Promise<Omit<RefUpdate, 'rewritesHistory'>> {
  const branch = branchOf(command.ref);
  const task = branch === undefined ? undefined : await send(new FindTask({ repo, branch }));
  if (!task) return command;
  checkTaskIsLive(task);
  return { ...command, taskId: task.id };
}

function answerFor(card: ApprovalView | undefined): PushAnswer {
  if (!card?.outcome) return { text: `Your push is ${HELD}`, rejection: 'held for approval' };
  if (card.result?.succeeded) return { text: card.outcome };
  return {
    text: card.outcome,
    rejection: card.result?.summary ?? (card.status === 'denied' ? 'declined' : card.status),
  };
}
