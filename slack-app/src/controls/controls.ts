import type { ModalView } from '@slack/types';
import type { Context } from '#eventing';
import type { Text } from '../cards/blocks.js';

export interface Press {
  user: string;
  /** The button's value, or the chosen option's. Anyone who sees a button can press it, so check what they may do. */
  value: string;
  /** For a button on a message: answers beside it, to the presser alone. */
  whisper?: (message: Text) => Promise<void>;
  /** The button is in a modal, which stays as it is unless the handler gives another. */
  inModal?: boolean;
}

export interface Submission {
  user: string;
  metadata: string;
  /** By block id: the text typed, or what was chosen or attached, with commas between several. Absent when left empty. */
  values: Record<string, string | undefined>;
}

/** A field that is wrong. The form stays open and shows the reason under it. */
export class FieldError extends Error {
  constructor(
    readonly blockId: string,
    message: string,
  ) {
    super(message);
  }
}

/**
 * What one part of the app does with its buttons, by action id, and its forms, by callback id. A handler that gives a
 * modal opens it. A `Refusal` is shown to the person. App Home is drawn again afterwards. A handler may be slow:
 * the person then sees "One moment" until it ends.
 */
export interface Controls {
  buttons?: Record<string, (press: Press, context: Context) => Promise<ModalView | void>>;
  forms?: Record<string, (submission: Submission, context: Context) => Promise<ModalView | void>>;
}
