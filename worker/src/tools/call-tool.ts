import { COMPUTER_TOOL, type ToolCall, type WorkerPart } from '#worker-protocol';
import type { Caller } from '../gateway/requests.js';
import { forwardCall } from '../gateway/tool-calls.js';
import { useComputer } from './computer.js';
import type { LocalHalf, LocalResult, Workbench } from './local-half.js';
import { sendFile } from './send-file.js';

const LOCAL_HALVES = new Map<string, LocalHalf>([
  ['send_file', sendFile],
  [COMPUTER_TOOL, useComputer],
]);

export function callTool(call: ToolCall, bench: Workbench, caller: Caller): Promise<LocalResult> {
  const forward = (part?: WorkerPart): Promise<LocalResult> => forwardCall({ ...call, part }, caller);
  return LOCAL_HALVES.get(call.name)?.(call.input, { ...bench, forward }) ?? forward();
}
