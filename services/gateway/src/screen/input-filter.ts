import { Refusal } from '#contracts';
import { RfbReader, type ViewerMessage } from './rfb-reader.js';

/** More than any keyboard has. */
const MAX_HELD_KEYS = 256;

/** The same key, going up. Both forms of the message say which way in the bytes after their type. */
function keyUp(down: Buffer): Buffer {
  return Buffer.from(down).fill(0, 1, 4);
}

/** Decides what of one viewer's bytes reaches the computer. It remembers only what is held down at the moment. */
export class InputFilter {
  private readonly reader = new RfbReader();
  /** By key or button, the message that lets go of it. */
  private held?: Map<string, Buffer>;

  get isReady(): boolean {
    return this.reader.hasShakenHands;
  }

  /** Gives whole messages only. */
  pass(piece: Buffer): Buffer {
    const passed = this.reader.read(piece).filter(({ kind }) => kind === 'look' || this.held);
    for (const message of passed) this.note(message);
    return Buffer.concat(passed.map(({ bytes }) => bytes));
  }

  letDrive(): void {
    this.held ??= new Map();
  }

  /** Gives the messages that let go of whatever is still held down. */
  stopDriving(): Buffer {
    const releases = [...(this.held?.values() ?? [])].reverse();
    this.held = undefined;
    return Buffer.concat(releases);
  }

  private note(message: ViewerMessage): void {
    const { held } = this;
    if (!held) return;
    if (message.kind === 'key') {
      if (message.down) held.set(message.key, keyUp(message.bytes));
      else held.delete(message.key);
    } else if (message.kind === 'pointer') {
      if (message.bytes[1]) held.set('buttons', Buffer.from(message.bytes).fill(0, 1, 2));
      else held.delete('buttons');
    }
    if (held.size > MAX_HELD_KEYS) throw new Refusal('bad-rfb', 'The screen was closed: too many keys were held down.');
  }
}
