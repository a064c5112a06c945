import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MAX_BYTES = 20 * 1024 * 1024;

export const logPath = (home: string, name: string): string => join(home, 'logs', `${name}.log`);

/** A log that keeps one older file beside it, so that it never fills the disk. */
export class LogFile {
  private size: number;

  constructor(readonly path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  }

  write(line: string): void {
    try {
      appendFileSync(this.path, `${line}\n`, { mode: 0o600 });
      this.size += Buffer.byteLength(line) + 1;
      if (this.size < MAX_BYTES) return;
      renameSync(this.path, `${this.path}.1`);
      this.size = 0;
    } catch {
      // A full disk must not take down the one process that can stop the others in order.
    }
  }
}
