/** `not-connected` and `reconnect` are for a person to mend. `refused` is the server's own no. */
export type FailureKind = 'not-connected' | 'reconnect' | 'unreachable' | 'timeout' | 'refused' | 'bad-answer';

/** Its message holds no credential and is fit for a person or a model, but may quote the server. */
export class ConnectorFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** False only when the tool is known not to have run. */
    readonly mayHaveRun = false,
  ) {
    super(message);
  }
}
