import type { BotView, ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import type { Card } from '../cards/blocks.js';

export interface CommandWords {
  /** In lower case. */
  word: string;
  /** The word may also be typed with an s. */
  plural?: boolean;
  /** Its argument may be an address, to which Slack attaches a preview. */
  takesLinks?: boolean;
  /** Without this, a message with anything after the word is an ordinary one. So is one that `pattern` does not match. */
  argument?: {
    usage: string;
    pattern: RegExp;
    required?: boolean;
    /** `pattern` gets all that follows the word, with or without a space, as in "why#3". */
    unparted?: boolean;
  };
  /** In a channel, a bare word in the thread is not enough. */
  needsMention?: boolean;
}

export interface Invocation {
  /** The same each time that this message is handled. */
  id: string;
  /** Plain text, and empty when there is none. */
  argument: string;
  /** Unless it is `direct`, others will read the answer. */
  message: ReceivedMessage;
  /** The bot whose name opens a new message, as in `Scout: stop`. */
  bot?: BotView;
}

/** A word that is answered at once, with no model and no computer. */
export interface TypedCommand extends CommandWords {
  /** Its line in `help`. */
  help: string;
  /** Gives what to post in the thread. A refusal goes to the author alone. It may be run twice for one message. */
  run(invocation: Invocation, context: Context): Promise<Card | undefined>;
}
