import { logger } from '#platform';
import { BOT, OTHER_BOT } from '../accounts.js';
import type { BareRepository } from '../git/bare-repository.js';
import { CheckShapes } from '../rest/check-shapes.js';
import { GitShapes } from '../rest/git-shapes.js';
import type { Shapes } from '../rest/shapes.js';
import { timestamp, type Repo, type Store } from '../store.js';
import type { Webhooks } from '../webhooks.js';
import { CI_NAME, latestRuns, type CheckRun, type Ci, type Status } from './state.js';

const CI_MS = 300;
const log = logger('playground');

const senderOf = ({ app }: CheckRun): string => (app === 'adjutant' ? BOT : OTHER_BOT).login;

/** Check runs and commit statuses, and the check that a repo starts by itself. */
export class Checks {
  private readonly timers = new Set<NodeJS.Timeout>();
  private finishing: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly webhooks: Webhooks,
    private readonly shapes: Shapes,
    private readonly git: (repo: Repo) => BareRepository,
  ) {}

  start(repo: Repo, fields: Omit<CheckRun, 'id' | 'suiteId' | 'startedAt'>): CheckRun {
    const runs = (repo.checkRuns ??= []);
    const suiteId =
      runs.find(({ app, sha }) => app === fields.app && sha === fields.sha)?.suiteId ?? this.store.nextId();
    const run = { ...fields, id: this.store.nextId(), suiteId, startedAt: timestamp() };
    runs.push(run);
    this.announce(repo, run, 'created');
    return run;
  }

  /** Fields that are undefined stay as they were. A conclusion completes the run. */
  async update(repo: Repo, run: CheckRun, changes: Partial<CheckRun>): Promise<void> {
    Object.assign(run, Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)));
    if (!changes.conclusion) {
      if (run.status !== 'completed') Object.assign(run, { conclusion: undefined, completedAt: undefined });
      return this.store.save();
    }
    Object.assign(run, { status: 'completed', completedAt: timestamp() });
    this.announce(repo, run, 'completed');
    if (latestRuns(repo, run.sha).some(({ app, conclusion }) => app === run.app && !conclusion)) return;
    const suite = new CheckShapes(this.shapes, repo).suite(run);
    const head_commit = new GitShapes(this.shapes, repo).briefCommit(await this.git(repo).details(run.sha));
    this.webhooks.announce(repo, 'check_suite', senderOf(run), {
      action: 'completed',
      check_suite: { ...suite, head_commit },
    });
  }

  async addStatus(repo: Repo, fields: Omit<Status, 'id' | 'createdAt'>): Promise<Status> {
    const [git, shapes] = [this.git(repo), new GitShapes(this.shapes, repo)];
    const [commit, branches] = await Promise.all([git.details(fields.sha), git.branches()]);
    const status = { ...fields, id: this.store.nextId(), createdAt: timestamp() };
    (repo.statuses ??= []).push(status);
    this.store.save();
    this.webhooks.announce(repo, 'status', OTHER_BOT.login, {
      ...new CheckShapes(this.shapes, repo).status(status),
      ...{ sha: status.sha, name: `${repo.owner}/${repo.name}`, commit: shapes.commit(commit) },
      branches: [...branches].filter(([, sha]) => sha === status.sha).map((branch) => shapes.listedBranch(...branch)),
    });
    return status;
  }

  startCi(repo: Repo, sha: string, branch: string): void {
    if (!repo.ci || latestRuns(repo, sha).some(({ name, app }) => name === CI_NAME && app === 'actions')) return;
    const run = this.start(repo, {
      name: CI_NAME,
      app: 'actions',
      sha,
      branch,
      status: 'in_progress',
      isAutomatic: true,
    });
    this.finishSoon(repo, run);
  }

  /** Runs that were held end as the new mode says. */
  async setCi(repo: Repo, ci: Ci | undefined): Promise<void> {
    repo.ci = ci;
    this.store.save();
    for (const run of repo.checkRuns ?? []) await this.finish(repo, run);
  }

  /** Takes up the runs that a stop cut short. */
  resume(): void {
    for (const repo of this.store.state.repos) {
      for (const run of repo.checkRuns ?? []) if (!run.conclusion) this.finishSoon(repo, run);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.timers.forEach(clearTimeout);
    await this.finishing;
  }

  private finishSoon(repo: Repo, run: CheckRun): void {
    if (this.isClosed) return;
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      this.finishing = this.finishing
        .then(() => this.finish(repo, run))
        .catch((error: unknown) => log.error({ err: error }, 'a check could not finish'));
    }, CI_MS);
    this.timers.add(timer);
  }

  private async finish(repo: Repo, run: CheckRun): Promise<void> {
    if (!run.isAutomatic || run.conclusion || repo.ci?.mode === 'hold') return;
    await this.update(repo, run, { conclusion: repo.ci?.mode === 'fail' ? 'failure' : 'success', log: repo.ci?.log });
  }

  private announce(repo: Repo, run: CheckRun, action: string): void {
    this.store.save();
    this.webhooks.announce(repo, 'check_run', senderOf(run), {
      action,
      check_run: new CheckShapes(this.shapes, repo).run(run),
    });
  }
}
