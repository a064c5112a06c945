import { LogLevel, type Logger } from '@slack/bolt';
import { logger } from '#platform';

const log = logger('slack-sdk');
const note = (...parts: unknown[]): void => log.debug(parts.join(' '));
const ignore = (): void => undefined;

/** The SDK's debug lines hold people's messages, and its errors also reach the caller, who knows which ones matter. */
export const sdkLogger: Logger = {
  debug: ignore,
  info: note,
  warn: note,
  error: note,
  getLevel: () => LogLevel.INFO,
  setLevel: ignore,
  setName: ignore,
};
