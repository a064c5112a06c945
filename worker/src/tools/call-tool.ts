import type { ToolCall, WorkerPart } from '#worker-protocol';
import type { Caller } from '../gateway/requests.js';
import { forwardCall } from '../gateway/tool-calls.js';
import type { LocalHalf, LocalResult } from './local-half.js';
import { sendFile } from './send-file.js';

const LOCAL_HALVES = new Map<string, LocalHalf>([['send_file', sendFile]]);

export function callTool(call: ToolCall, cwd: string, caller: Caller): Promise<LocalResult> {
  const forward = (part?: WorkerPart): Promise<LocalResult> => forwardCall({ ...call, part }, caller);
  return LOCAL_HALVES.get(call.name)?.(call.input, { cwd, forward }) ?? forward();
}
