import { BeginCliRun, EndCliRun, idFrom, isPrivate, Refusal, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { CliReport, ToolResult } from '#worker-protocol';
import { modeOf } from '../access/mode.js';
import { asks } from '../access/policy.js';

const UNSEEN =
  'This did not run, and nobody declined it. It may change something, so your owner must see it on a card. Run it ' +
  'again as a shell command of its own, and not from a script or another program.';

async function log(turn: Turn, report: CliReport, context: Context): Promise<void> {
  const { id: turnId, agent, requester: personId } = turn;
  if (agent.kind !== 'bot' || !isPrivate(turn)) throw new Refusal('not-private', 'This turn has no connections.');
  const id = idFrom('cli-run', turnId, report.runId);
  if (report.type === 'end') {
    return void (await context.send(new EndCliRun(id, { turnId, exitCode: report.exitCode }, `end-${id}`)));
  }
  const { name, subcommands: words, reads, approved } = report;
  if (!reads && !approved && asks(await modeOf(turn, context), 'outside-write')) throw new Refusal('unseen', UNSEEN);
  await context.send(new BeginCliRun(id, { personId, name, botId: agent.botId, turnId, words, reads }, id));
}

/** Answers the worker, which is about to start a connection's tool or has seen it end. */
export async function answerCliReport(turn: Turn, report: CliReport, context: Context): Promise<ToolResult> {
  try {
    await log(turn, report, context);
    return { ok: true, text: '' };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, text: error.message };
    throw error;
  }
}
