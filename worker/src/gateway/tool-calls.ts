import { ROUTES, ToolResult, type ToolCall } from '#worker-protocol';
import { askGateway, type Caller } from './requests.js';

export async function forwardCall(call: ToolCall, caller: Caller): Promise<ToolResult> {
  const answer = await askGateway(call.part?.bytes ? ROUTES.toolsWithBytes : ROUTES.tools, caller, call);
  if (!answer) return { ok: false, text: 'The turn ended before this call was answered.' };
  const text = answer.body.toString();
  return answer.ok ? ToolResult.parse(JSON.parse(text)) : { ok: false, text };
}
