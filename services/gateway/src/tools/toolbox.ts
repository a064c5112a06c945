import { idFrom, Refusal, type Agent, type Turn } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { logger } from '#platform';
import type { ToolCall, ToolResult } from '#worker-protocol';
import { permitTool } from '../access/permit.js';
import { publishArtifact } from '../artifacts/publish-artifact.js';
import { readArtifact } from '../artifacts/read-artifact.js';
import { computerTool } from '../desktop/computer-tool.js';
import { configTools } from '../config/config-tools.js';
import { connectorToolCalled } from '../connectors/connector-tools.js';
import { contextTools } from '../context/context-tools.js';
import { sendFile } from '../files/send-file.js';
import { noteTools } from '../memory/note-tools.js';
import { searchTools } from '../memory/search-tools.js';
import { planTools, stepTools } from '../plans/plan-tools.js';
import { createPullRequest } from '../pull-requests/index.js';
import { pullRequestTools } from '../pull-requests/pull-request-tools.js';
import { repoTools } from '../repo/repo-tools.js';
import { answerReview } from '../reviews/answer-review.js';
import { requestTakeOver } from '../screen/request-take-over.js';
import { reportVerdict } from '../verifiers/report-verdict.js';
import { webTools } from '../web/web-tools.js';
import { askUser } from './ask-user.js';
import { checkTools } from './check-tools.js';
import { postAnswer } from './github-side.js';
import { handoffTools } from './handoff-tools.js';
import { jobTools } from './job-tools.js';
import { joinTask } from './join-task.js';
import { ledgerTools } from './ledger-tools.js';
import { routineTools } from './routine-tools.js';
import { Illustrated, type Tool } from './tool.js';

const log = logger('tools');

const ON_A_STEP = [...stepTools, publishArtifact, readArtifact];

const TOOLS: Record<Agent['kind'], Tool[]> = {
  bot: [
    ...handoffTools,
    createPullRequest,
    sendFile,
    computerTool,
    askUser,
    requestTakeOver,
    ...noteTools,
    ...searchTools,
    ...webTools,
    ...routineTools,
    ...checkTools,
  ],
  coordinator: [
    ...ledgerTools,
    ...jobTools,
    ...planTools,
    readArtifact,
    ...configTools,
    joinTask,
    postAnswer,
    ...repoTools,
    ...pullRequestTools,
    ...contextTools,
  ],
  engineer: [createPullRequest, answerReview, askUser, computerTool, requestTakeOver, ...contextTools, ...ON_A_STEP],
  verifier: [reportVerdict, ...repoTools, computerTool, requestTakeOver, ...contextTools, ...ON_A_STEP],
};

export const toolsFor = (turn: Turn): Tool[] => TOOLS[turn.agent.kind].filter((one) => one.offeredTo?.(turn) ?? true);

export async function availableTools(turn: Turn, context: Context): Promise<Tool[]> {
  const tools = toolsFor(turn);
  const available = await Promise.all(tools.map(async (one) => one.isAvailable?.(turn, context) ?? true));
  return tools.filter((_one, index) => available[index]);
}

export async function callTool(turn: Turn, call: ToolCall, context: Context): Promise<ToolResult> {
  const found =
    toolsFor(turn).find(({ definition }) => definition.name === call.name) ?? connectorToolCalled(call.name);
  if (!found) return { ok: false, text: `You have no tool called ${call.name}.` };
  const callId = idFrom(turn.id, call.callId);
  const cause = { causationId: callId, correlationId: turn.id, actor: `${turn.agent.kind} for ${turn.requester}` };
  try {
    const caller = { ...context, turn, callId, part: call.part };
    const result = await causedBy(cause, async () => {
      await permitTool(found, call.input, caller);
      return found.run(call.input, caller);
    });
    if (result instanceof Illustrated) return { ok: true, text: result.text, imageData: result.imageData };
    return { ok: true, text: typeof result === 'string' ? result : JSON.stringify(result) };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, text: error.message };
    log.warn({ tool: call.name, turn: turn.id, err: error }, 'A tool call failed');
    return {
      ok: false,
      text: 'The call failed through no fault of yours. Check whether it took effect before repeating it.',
    };
  }
}
