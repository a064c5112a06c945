import type { BareRepository } from '../git/bare-repository.js';
import type { Branches } from '../store.js';

type Trial = Awaited<ReturnType<BareRepository['tryMerge']>>;
type Commits = Pick<Branches, 'sha' | 'baseSha'>;

const keyOf = ({ baseSha, sha }: Commits): string => `${baseSha} ${sha}`;

/** Trial merges. Like GitHub, the API starts one when it is first asked, and knows nothing until that is done. */
export class Mergeability {
  private readonly trials = new Map<string, Promise<Trial>>();
  private readonly known = new Map<string, Trial>();

  peek(git: BareRepository, pull: Commits): Trial | undefined {
    const key = keyOf(pull);
    // A trial that fails is forgotten, so the next question starts another.
    this.of(git, pull).then(
      (trial) => this.known.set(key, trial),
      () => undefined,
    );
    return this.known.get(key);
  }

  of(git: BareRepository, pull: Commits): Promise<Trial> {
    const key = keyOf(pull);
    const started = this.trials.get(key);
    if (started) return started;
    const trial = git.tryMerge(pull.baseSha, pull.sha);
    this.trials.set(key, trial);
    trial.catch(() => this.trials.delete(key));
    return trial;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.trials.values());
  }
}
