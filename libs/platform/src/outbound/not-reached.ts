/** No connection was made, so nothing was sent. */
export class NotReached extends Error {
  constructor(
    readonly reason: 'refused' | 'unknown-name' | 'no-answer' | 'proxy' | 'tls',
    message: string,
    /** The one that was refused. */
    readonly host?: string,
  ) {
    super(message);
  }
}
