import {
  CallConnector,
  FindRunningTurn,
  isPersonalAuth,
  laneOf,
  ListUsableConnectors,
  NoteRefusedCall,
  Refusal,
  taskOf,
} from '#contracts';
import type { CallAnswer, Connector, ConnectorCall } from '#contracts';
import { handler, type Context } from '#eventing';
import { ConnectorFailure } from '../mcp/failure.js';
import { McpClient } from '../mcp/mcp-client.js';
import { answerOf, answerOfFailure, imagesOf, refused } from './answers.js';
import { attempt, earlierAnswer, ending, streamOf } from './attempts.js';
import { calls, overBudget } from './calls.js';
import { keepImages } from './images.js';
import { whyRefused } from './rules.js';

type Request = CallConnector['data'];
type Maker = Pick<ConnectorCall, 'personId' | 'projectId' | 'botId' | 'run' | 'approvalId'>;

export const NOT_USABLE = 'That connector is gone, or may not be used here any more.';
const ENDED = 'This did not run: its turn has ended.';

function makerOf(request: Request): Maker {
  if (!('turn' in request)) return { personId: request.personId, projectId: request.projectId, run: request.run };
  const { turn, approvalId } = request;
  const owner = turn.agent.kind === 'bot' ? { botId: turn.agent.botId } : { projectId: turn.agent.projectId };
  return { ...owner, personId: turn.requester, run: { kind: 'turn', id: turn.id, taskId: taskOf(turn) }, approvalId };
}

const recordOf = (request: Request, { workspaceId, name, auth }: Connector, isChange: boolean): ConnectorCall => ({
  ...makerOf(request),
  id: request.id,
  workspaceId,
  connectorId: request.connectorId,
  connector: name,
  tool: request.tool,
  identity: auth === 'workspace' ? 'workspace' : isPersonalAuth(auth) ? 'personal' : 'none',
  isChange,
});

/** A name that no server has vouched for is the agent's own text, and the log keeps only what looks like a name. */
const loggable = (tool: string): string => (/^[\w.-]{1,64}$/.test(tool) ? tool : '(unknown tool)');

export function asFailure(error: unknown): ConnectorFailure {
  if (error instanceof ConnectorFailure) return error;
  throw error;
}

async function refuse(call: ConnectorCall, why: string, { store }: Context): Promise<CallAnswer> {
  await store.run(calls, new NoteRefusedCall(streamOf(call), call, `refuse-${call.id}`));
  return refused(why);
}

async function logged(call: ConnectorCall, make: () => Promise<CallAnswer>, context: Context): Promise<CallAnswer> {
  try {
    const answer = await attempt(call, make, context);
    if (answer) return answer;
  } catch (error) {
    if (error instanceof Refusal && error.code === 'over-budget') return refuse(call, error.message, context);
    throw error;
  }
  const first = (await context.store.load(calls, streamOf(call)))?.find(({ id }) => id === call.id);
  if (first?.outcome === 'refused') return refused('This did not run: it was refused when it was first made.');
  if (first?.isChange) return earlierAnswer(first, context);
  // It has changed nothing so far, but only a recorded change may be sent.
  if (call.isChange) return { outcome: 'failed', text: 'This did not run. Make the call again.', fromServer: false };
  const answer = await make();
  await context.store.run(calls, ending(call, answer));
  return answer;
}

/** A call can outlive its turn, and then nobody would be told of the change. */
async function hasEnded(request: Request, { send }: Context): Promise<boolean> {
  if (!('turn' in request)) return false;
  return (await send(new FindRunningTurn({ laneId: laneOf(request.turn) })))?.turn.id !== request.turn.id;
}

const lacksApproval = (request: Request, { approvalWaived }: Connector): boolean =>
  'turn' in request && !request.approvalId && (!approvalWaived || request.alwaysAsks === true);

export const callConnector = handler(CallConnector, async ({ data: request }, context) => {
  const { personId, run } = makerOf(request);
  const made = (await context.store.load(calls, streamOf({ id: request.id, run }))) ?? [];
  const earlier = made.find(({ id }) => id === request.id);
  // First, since a change that was sent has been sent, whatever has been switched off since.
  if (earlier?.isChange && earlier.outcome !== 'refused') return earlierAnswer(earlier, context);

  const user = 'turn' in request ? { turn: request.turn } : { projectId: request.projectId, personId };
  const { connectors } = await context.send(new ListUsableConnectors(user));
  const connector = connectors.find(({ id }) => id === request.connectorId);
  if (!connector) return refused(NOT_USABLE);

  const client = context.get(McpClient);
  const tools = await client.listTools(connector, personId).catch(asFailure);
  if (tools instanceof ConnectorFailure) {
    const unsent = { ...recordOf(request, connector, false), tool: loggable(request.tool) };
    return logged(unsent, () => Promise.resolve(answerOfFailure(tools, false)), context);
  }
  const tool = tools.find(({ name }) => name === request.tool);
  const call = recordOf(request, connector, tool?.readOnly === false);
  const others = made.filter((other) => other !== earlier);
  // The budget is looked at here too, so that nobody is asked to approve what could not run.
  const why = whyRefused(connector, tool, run) ?? overBudget(others, call.isChange);

  if (why) return refuse(tool ? call : { ...call, tool: loggable(call.tool) }, why, context);
  if (call.isChange) {
    if (await hasEnded(request, context)) return refuse(call, ENDED, context);
    if (lacksApproval(request, connector)) return { ...refused('This needs an approval.'), needsApproval: true };
  }
  const make = async (): Promise<CallAnswer> => {
    // Again, since the turn's list of changes may have been read just before this one was recorded.
    if (call.isChange && (await hasEnded(request, context))) return refused(ENDED);
    const params = { name: request.tool, arguments: request.input };
    const result = await client.callTool(connector, personId, params).catch(asFailure);
    if (result instanceof ConnectorFailure) return answerOfFailure(result, call.isChange);
    const images = run.kind === 'turn' ? await keepImages(call, imagesOf(result), context) : undefined;
    return { ...answerOf(result), images };
  };
  return logged(call, make, context);
});
