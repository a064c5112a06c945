import { OAuthError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { z } from 'zod';
import { messageOf, NotReached } from '#platform';
import { whyNotReached } from '../mcp/explain.js';
import { quote } from '../mcp/scrub.js';

/** Its message holds no secret. `code` is OAuth's own, if the server gave one. */
export class OAuthProblem extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }

  get isAboutClient(): boolean {
    return this.code === 'invalid_client' || this.code === 'unauthorized_client';
  }
}

export function problemOf(error: unknown, secrets: string[]): OAuthProblem {
  if (error instanceof NotReached) return new OAuthProblem(whyNotReached(error));
  if (error instanceof OAuthError) {
    // This is how the SDK words an answer that is no OAuth error, with all of its body.
    const status = /^HTTP \d+/.exec(error.message)?.[0];
    if (status) return new OAuthProblem(`Its sign-in server answered with ${status}.`);
    const said = quote(error.message, secrets);
    return new OAuthProblem(`Its sign-in server said ${error.errorCode}${said && `: "${said}"`}.`, error.errorCode);
  }
  // A parser's message quotes its input, which may hold a new token.
  if (error instanceof z.core.$ZodError || String(error).startsWith('SyntaxError')) {
    return new OAuthProblem('Its sign-in server gave an answer that is not OAuth.');
  }
  return new OAuthProblem(quote(messageOf(error), secrets));
}
