import type { IncomingHttpHeaders } from 'node:http';
import { BorrowCopilotAccess, payerName, Refusal, type CopilotPayer } from '#contracts';
import type { Context } from '#eventing';
import { callModel, denialIn, headersMatching, type Call } from './answers.js';

/** What the runtime tells Copilot about itself and the call. */
const PASSED_ON =
  /^(accept|user-agent|editor-version|openai-intent|(anthropic|copilot)-[\w-]+|x-initiator|x-(agent|client|github|interaction|parent|stainless)-[\w-]+)$/;

function refusalFor(payer: CopilotPayer, status: number): Refusal | undefined {
  const name = payerName(payer);
  if (status === 402) {
    return new Refusal(
      'quota-used-up',
      `The quota of ${name} is used up. Raise its budget on GitHub or wait for it to reset, or ask your workspace's owner to change who pays in App Home.`,
    );
  }
  if (status !== 401 && status !== 403) return undefined;
  const fix =
    payer.kind === 'seat'
      ? "Check that the seat is active, and that its organisation's policy allows Copilot CLI and this model."
      : "Check that the app is installed on all repositories, and that the organisation's policy allows Copilot requests from GitHub Apps.";
  return new Refusal('copilot-refused', `Copilot does not accept ${name} (HTTP ${status}). ${fix}`);
}

interface CopilotCall extends Omit<Call, 'headers'> {
  path: string;
  asked: IncomingHttpHeaders;
  /** False for a call that the runtime can do without. */
  vital: boolean;
}

/** Gives a successful answer. A `Refusal` means that this payer cannot go on, and a `Denial` that this call failed. */
export async function callCopilot(
  payer: CopilotPayer,
  call: CopilotCall,
  context: Context,
  refused?: string,
): Promise<Response> {
  const { token, apiUrl } = await context.send(new BorrowCopilotAccess({ payer, refused }));
  const headers = { ...headersMatching(call.asked, PASSED_ON), authorization: `Bearer ${token}` };
  const answer = await callModel(`${apiUrl}${call.path}`, { ...call, headers }, 'Copilot cannot be reached.');
  if (answer.ok) return answer;
  const denial = await denialIn(answer, token);
  // A call that met a 401 did nothing, so it is repeated with the next token and the runtime never knows.
  if (answer.status === 401 && !refused) return callCopilot(payer, call, context, token);
  throw ((call.vital || answer.status === 402) && refusalFor(payer, answer.status)) || denial;
}
