import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Connector } from '#contracts';
import { messageOf, NotReached } from '#platform';
import { TimedOut } from './deadline.js';
import { ConnectorFailure, type FailureKind } from './failure.js';
import { TooLarge } from './http.js';
import { quote } from './scrub.js';

type Named = Pick<Connector, 'title' | 'auth'>;

const WHERE = "on the Tools tab of Adjutant's App Home";

export const notConnected = ({ title, auth }: Named): ConnectorFailure =>
  new ConnectorFailure(
    'not-connected',
    auth === 'workspace'
      ? `${title} has no secret yet. The workspace's owner can set it ${WHERE}.`
      : `${title} is not connected. Connect it ${WHERE}.`,
  );

export function mustReconnect({ title, auth }: Named): ConnectorFailure {
  const messages = {
    none: `${title} wants credentials, but is set up without any. The workspace's owner can edit it ${WHERE}.`,
    workspace: `${title} does not accept the workspace's secret. The owner can replace it ${WHERE}.`,
    token: `${title} does not accept the token. Reconnect it ${WHERE}.`,
    oauth: `The sign-in to ${title} has ended. Reconnect it ${WHERE}.`,
  };
  return new ConnectorFailure(auth === 'none' ? 'refused' : 'reconnect', messages[auth]);
}

const statusOf = (error: unknown): number => (error instanceof StreamableHTTPError ? (error.code ?? 0) : 0);

export const isUnauthorized = (error: unknown): boolean => statusOf(error) === 401;

/** The protocol says 404. Servers made from the SDK's examples say 400. */
export const isSessionLost = (error: unknown): boolean =>
  statusOf(error) === 404 || (statusOf(error) === 400 && /session/i.test(messageOf(error)));

/** A proxy gives these when it stops waiting, while the server may go on. */
const GAVE_UP = [408, 499];
const TURNED_AWAY: number[] = [
  ErrorCode.ParseError,
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
];
/** Servers on the SDK also say "invalid params" of what a tool gave back, after it ran. */
const ABOUT_A_RESULT = /result|output|structured content/i;

/** Whether a request that failed like this is known to have done nothing. */
export function didNothing(error: unknown): boolean {
  const status = statusOf(error);
  if (status >= 400 && status < 500) return !GAVE_UP.includes(status);
  if (error instanceof McpError) return TURNED_AWAY.includes(error.code) && !ABOUT_A_RESULT.test(error.message);
  return error instanceof NotReached;
}

export const whyNotReached = ({ reason, host, message }: NotReached): string =>
  reason === 'refused' && host
    ? `${host} is a private address. An operator can allow it in ADJUTANT_CONNECTOR_HOSTS.`
    : message;

function describe(error: unknown, secrets: string[]): [FailureKind, string] {
  const said = quote(
    messageOf(error).replace(/^(Streamable HTTP error: (Error POSTing to endpoint: )?|(MCP error -?\d+: )+)/, ''),
    secrets,
  );
  const status = statusOf(error);
  if (error instanceof TimedOut) return ['timeout', `did not answer within ${Math.ceil(error.ms / 1000)} s.`];
  if (error instanceof NotReached) return ['unreachable', `could not be reached. ${whyNotReached(error)}`];
  if (error instanceof TooLarge) return ['bad-answer', `sent too much. ${error.message} Ask for less at a time.`];
  if (error instanceof McpError) return ['refused', `answered with an error: "${said}".`];
  if (status > 0) {
    const words = said && !said.startsWith('<') ? `: "${said}"` : '';
    return [status >= 500 ? 'unreachable' : 'refused', `answered with HTTP ${status}${words}.`];
  }
  // A parser's message quotes a piece of its input, which may be a piece of a secret.
  if (status < 0 || error instanceof z.core.$ZodError || /^(Syntax|Range)Error/.test(String(error))) {
    return ['bad-answer', 'gave an answer that is not MCP. Check its URL.'];
  }
  return ['unreachable', `failed. ${said}`];
}

/** `sent` says that a tool's call went out, and was not turned away before this error. */
export function explain({ title }: Named, error: unknown, sent: boolean, secrets: string[]): ConnectorFailure {
  if (error instanceof ConnectorFailure) return error;
  const [kind, what] = describe(error, secrets);
  return new ConnectorFailure(kind, `${title} ${what}`, sent && !didNothing(error));
}
