import { CallConnector, fenceUntrusted, ListConnectorTools, ListUsableConnectors, NoteSlackText } from '#contracts';
import { Refusal, taskOf, type ConnectorTool, type UsableConnector } from '#contracts';
import { clip } from '#platform';
import { modeOf } from '../access/mode.js';
import { permit } from '../access/permit.js';
import { asks } from '../access/policy.js';
import { wishOfTool, type Wish } from '../access/wish.js';
import type { Caller, Illustrated } from '../tools/tool.js';
import { resultOf } from './results.js';

export const CALL_TOOL = 'call_connector_tool';

interface Use {
  connector: UsableConnector;
  tool: string;
  input: Record<string, unknown>;
}

export async function connectorWhere(fits: (alias: string) => boolean, caller: Caller): Promise<UsableConnector> {
  const { connectors } = await caller.send(new ListUsableConnectors({ turn: caller.turn }));
  const found = connectors.find(({ alias }) => fits(alias));
  if (found) return found;
  const names = connectors.map(({ alias }) => alias).join(', ') || 'none';
  throw new Refusal('unknown-connector', `You have no such connector here. You have: ${names}.`);
}

export async function toolsOf({ id, alias }: UsableConnector, { turn, send }: Caller): Promise<ConnectorTool[]> {
  const { tools, problem } = await send(new ListConnectorTools({ turn, connectorId: id }));
  if (problem === undefined) return tools;
  const why = fenceUntrusted(`the connector ${alias}`, problem);
  throw new Refusal('connector-failed', `The tools of ${alias} could not be listed.\n${why}`);
}

function wishOf({ connector, tool, input }: Use, { turn }: Caller): Wish {
  const { id, url, credentialsId, alias, title, auth } = connector;
  return {
    // An approval holds for this server as it was when the card was shown.
    ...wishOfTool(JSON.stringify([id, url, credentialsId, tool]), input),
    title: clip(tool, 256),
    connector: { title, auth },
    // The one form that is sure to be offered in the turn that brings the approval.
    repeat: wishOfTool(CALL_TOOL, { connector: alias, tool, arguments: input }).repeat,
    taskId: taskOf(turn),
  };
}

/** What the team's account can read is no more for an issue than its Slack is. Noted first, so never too late. */
async function noteTeamText({ auth }: UsableConnector, { turn, send }: Caller): Promise<void> {
  const taskId = turn.github && auth !== 'none' && taskOf(turn);
  if (taskId) await send(new NoteSlackText(taskId, {}));
}

/** The connectors service holds every rule. It says when a card is all that is missing. */
export async function useConnector(use: Use, caller: Caller): Promise<string | Illustrated> {
  const { turn, callId, send } = caller;
  const { connector, tool, input } = use;
  await noteTeamText(connector, caller);
  const request = { id: callId, turn, connectorId: connector.id, tool, input };
  let answer = await send(new CallConnector({ ...request, alwaysAsks: asks(await modeOf(turn, caller), 'tool') }));
  if (answer.needsApproval) {
    const approvalId = await permit(wishOf(use, caller), caller);
    answer = await send(new CallConnector({ ...request, approvalId }));
  }
  return resultOf(connector.alias, answer, caller);
}
