/** Makes computers. They outlive this process, and any provider on the same home finds them again. */
export abstract class ComputerProvider {
  /** Runs a new worker on the computer's lasting home, ending any earlier one. A failure names its cause. */
  abstract start(id: string, credential: string): Promise<void>;
  abstract isRunning(id: string): Promise<boolean>;
  abstract running(): Promise<string[]>;
  /** Ends every process inside and keeps the home. Like `remove`, it is safe to repeat. */
  abstract stop(id: string): Promise<void>;
  abstract remove(id: string): Promise<void>;
  /** Stops one computer and makes its home that of another. Does nothing more if it has none, or the other has one. */
  abstract handOver(from: string, to: string): Promise<void>;
  /** The line of the worker's latest output that best explains a failure, or an empty one. The agent can write it. */
  abstract lastWords(id: string): Promise<string>;
}
