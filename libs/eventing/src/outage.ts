import { ErrorCode, NatsError } from 'nats';

// PostgreSQL's classes for a lost connection and for a server that is going down or coming up, and the socket's own.
const DATABASE_AWAY = /^(08...|57P0[123]|ECONNREFUSED|ECONNRESET|EPIPE)$/;
const NATS_AWAY: string[] = [ErrorCode.Timeout, ErrorCode.NoResponders, ErrorCode.Disconnect];

/** Whether NATS or PostgreSQL was restarting, so that the same request will work in a moment. */
export function isOutage(error: unknown): boolean {
  if (error instanceof NatsError) return NATS_AWAY.includes(error.code);
  if (!(error instanceof Error)) return false;
  // The driver gives no code when the server goes away in the middle of a query.
  return (
    DATABASE_AWAY.test(String((error as NodeJS.ErrnoException).code)) || /Connection terminated/.test(error.message)
  );
}
