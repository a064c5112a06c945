/** Something the operator can fix. The command line prints its message as one line, with no stack. */
export class OperatorError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
