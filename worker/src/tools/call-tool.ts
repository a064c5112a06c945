import { ARTIFACT_TOOL, COMPUTER_TOOL, VERDICT_TOOL, type ToolCall, type WorkerPart } from '#worker-protocol';
import type { Caller } from '../gateway/requests.js';
import { forwardCall } from '../gateway/tool-calls.js';
import type { TurnSecrets } from '../secrets/turn-secrets.js';
import { useComputer } from './computer.js';
import { withGivenImages } from './given-images.js';
import type { LocalHalf, LocalResult, Workbench } from './local-half.js';
import { reportVerdict } from './report-verdict.js';
import { sendFile } from './send-file.js';

const LOCAL_HALVES = new Map<string, LocalHalf>([
  ['send_file', sendFile],
  [ARTIFACT_TOOL, sendFile],
  [VERDICT_TOOL, reportVerdict],
  [COMPUTER_TOOL, useComputer],
]);

export async function callTool(
  call: ToolCall,
  bench: Workbench,
  caller: Caller,
  secrets: TurnSecrets,
): Promise<LocalResult> {
  const refusal = secrets.refusalOf(call);
  if (refusal) return refusal;
  // A local half keeps the real input, so a password can still be typed on the screen.
  const input = secrets.hide(call.input);
  const forward = (part?: WorkerPart): Promise<LocalResult> => forwardCall({ ...call, input, part }, caller);
  const local = LOCAL_HALVES.get(call.name);
  return local ? local(call.input, { ...bench, forward }) : withGivenImages(await forward(), bench.blind);
}
