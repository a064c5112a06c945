/** Runs `work` now, and again after each pause or `nudge`, one run at a time, until the signal aborts. */
export class Repeater {
  private nudged = false;
  private wake?: () => void;

  constructor(
    private readonly pauseMs: number,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', this.nudge, { once: true });
  }

  readonly nudge = (): void => {
    this.nudged = true;
    this.wake?.();
  };

  async run(work: () => Promise<void>): Promise<void> {
    while (!this.signal.aborted) {
      this.nudged = false;
      await work();
      if (this.nudged) continue;
      const timer = setTimeout(this.nudge, this.pauseMs);
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(timer);
    }
  }
}
