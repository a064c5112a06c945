import { OperatorError } from '#platform';
import { refusalOf } from '../slack/failures.js';

/** The way that Slack's payloads reach the app. A class, so that Nest can inject it. */
export class Line {
  /** Why no message would arrive now. */
  readonly problem?: string;
  /** How many times it has been opened. Events may be lost between one and the next. */
  readonly connections: number = 0;
}

export const blame =
  (variable: string) =>
  (error: unknown): never => {
    const code = refusalOf(error);
    throw code ? new OperatorError(`Slack refused ${variable} (${code}); check it in the Slack app's settings`) : error;
  };
