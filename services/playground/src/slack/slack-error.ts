/** A refusal as Slack words it: HTTP 200, `ok: false` and a code. */
export class SlackError extends Error {
  constructor(
    readonly code: string,
    readonly details: string[] = [],
  ) {
    super([code, ...details].join(': '));
  }
}

export function refuse(code: string, ...details: string[]): never {
  throw new SlackError(code, details);
}
