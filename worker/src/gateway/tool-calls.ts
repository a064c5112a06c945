import { ROUTES, ToolResult, type CliReport, type Permission, type ToolCall } from '#worker-protocol';
import { askGateway, type Caller } from './requests.js';

export const forwardCall = (call: ToolCall, caller: Caller): Promise<ToolResult> =>
  forward(call.part?.bytes || call.part?.files?.length ? ROUTES.toolsWithBytes : ROUTES.tools, call, caller);

export const forwardPermission = (permission: Permission, caller: Caller): Promise<ToolResult> =>
  forward(ROUTES.permissions, permission, caller);

export const reportCli = (report: CliReport, caller: Caller): Promise<ToolResult> =>
  forward(ROUTES.cliRuns, report, caller);

export const awaitHandBack = (caller: Caller): Promise<ToolResult> => forward(ROUTES.screenWait, {}, caller);

async function forward(route: string, body: object, caller: Caller): Promise<ToolResult> {
  const answer = await askGateway(route, caller, body);
  if (!answer) return { ok: false, text: 'The turn ended before this call was answered.' };
  const text = answer.body.toString();
  return answer.ok ? ToolResult.parse(JSON.parse(text)) : { ok: false, text };
}
