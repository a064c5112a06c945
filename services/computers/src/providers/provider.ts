import type { Readable } from 'node:stream';

/** Copies a home out and in as a tar archive. No link is followed, and no file is shared. */
export interface HomeCopier {
  hasHome(id: string): boolean;
  /** Changes with the programs that the computer runs on, or would if it started now. */
  systemOf(id: string): Promise<string>;
  /** Of a running computer, by these flags for GNU tar. It fails if any file could not be read whole. */
  pack(id: string, flags: string[], signal: AbortSignal): AsyncIterable<Buffer>;
  /** For a computer that has no home. However this ends, it then has all of the archive as its home, or still none. */
  unpack(id: string, archive: Readable): Promise<void>;
}

/** Makes computers. They outlive this process, and any provider on the same home finds them again. */
export abstract class ComputerProvider {
  /**
   * Runs a new worker on the computer's lasting home, ending any earlier one. A failure names its cause. `isNewest`
   * says whether the credential still holds, for a provider that copies on several machines share.
   */
  abstract start(id: string, credential: string, isNewest?: () => Promise<boolean>): Promise<void>;
  abstract isRunning(id: string): Promise<boolean>;
  abstract running(): Promise<string[]>;
  /** Ends every process inside and keeps the home. Like `remove`, it is safe to repeat. */
  abstract stop(id: string): Promise<void>;
  abstract remove(id: string): Promise<void>;
  /** Stops one computer and makes its home that of another. Does nothing more if it has none, or the other has one. */
  abstract handOver(from: string, to: string): Promise<void>;
  /** The line of the worker's latest output that best explains a failure, or an empty one. The agent can write it. */
  abstract lastWords(id: string): Promise<string>;
  /** Without one, the computer neither starts from a prepared home nor leaves one. */
  copierFor?(id: string): Promise<HomeCopier | undefined>;
}
