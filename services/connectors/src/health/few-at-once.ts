interface Waiting<T> {
  work: () => Promise<T>;
  result: Promise<T>;
  settle(result: Promise<T>): void;
}

/** Runs at most `limit` pieces of work at a time. */
export class FewAtOnce<T> {
  private running = 0;
  private readonly waiting = new Map<string, Waiting<T>>();

  constructor(private readonly limit: number) {}

  /** It takes the place of work with the same key that has not begun, and both callers get its result. */
  run(key: string, work: () => Promise<T>): Promise<T> {
    let settle: Waiting<T>['settle'] = () => undefined;
    const entry = this.waiting.get(key) ?? { result: new Promise<T>((resolve) => (settle = resolve)), settle };
    this.waiting.set(key, { ...entry, work });
    this.next();
    return entry.result;
  }

  private next(): void {
    const [first] = this.waiting;
    if (!first || this.running >= this.limit) return;
    const [key, { work, settle }] = first;
    this.waiting.delete(key);
    this.running++;
    settle(
      work().finally(() => {
        this.running--;
        this.next();
      }),
    );
  }
}
