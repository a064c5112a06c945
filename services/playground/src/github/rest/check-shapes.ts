import { OTHER_BOT } from '../accounts.js';
import { hasPassed, latestRuns, type CheckRun, type Status } from '../checks/state.js';
import { APP } from '../credentials.js';
import { isPull, type Pull, type Repo } from '../store.js';
import { nodeId } from './links.js';
import type { Json, Shapes } from './shapes.js';

export const CHECK_APPS: Record<CheckRun['app'], typeof APP> = {
  adjutant: APP,
  actions: { id: 15368, slug: 'github-actions', name: 'GitHub Actions' },
  other: { id: 4343, slug: 'lintbot', name: OTHER_BOT.name },
};

/** What one repository's checks look like in GitHub's API. */
export class CheckShapes {
  private readonly api: string;
  private readonly html: string;

  constructor(
    private readonly shapes: Shapes,
    private readonly repo: Repo,
  ) {
    this.api = shapes.apiUrl(repo);
    this.html = shapes.htmlUrl(repo);
  }

  run(run: CheckRun): Json {
    const url = `${this.api}/check-runs/${run.id}`;
    const { title = null, summary = null, text = null } = run;
    const suite = this.suite(run);
    return {
      ...this.progress(run),
      ...{ url, external_id: run.externalId ?? '', details_url: run.detailsUrl ?? this.page(run) },
      output: { title, summary, text, annotations_count: 0, annotations_url: `${url}/annotations` },
      ...{ check_suite: suite, app: suite.app, pull_requests: suite.pull_requests },
    };
  }

  suite({ suiteId: id, app, sha, startedAt }: CheckRun): Json {
    const runs = latestRuns(this.repo, sha).filter((run) => run.app === app);
    const outcome = runs.every(({ conclusion }) => conclusion)
      ? { status: 'completed', conclusion: runs.every(hasPassed) ? 'success' : 'failure' }
      : { status: 'in_progress', conclusion: null };
    const url = `${this.api}/check-suites/${id}`;
    return {
      ...{ id, node_id: nodeId('CheckSuite', id), url, check_runs_url: `${url}/check-runs`, ...outcome },
      ...{ head_sha: sha, head_branch: this.branchAt(sha), before: null, after: sha },
      ...{
        created_at: startedAt,
        updated_at: runs.at(-1)?.completedAt ?? startedAt,
        latest_check_runs_count: runs.length,
      },
      app: this.shapes.app(CHECK_APPS[app], { checks: 'write' }, []),
      pull_requests: this.pullsAt(sha).map((pull) => this.briefPull(pull)),
    };
  }

  job(run: CheckRun): Json {
    const { name, status, conclusion, started_at, completed_at } = this.progress(run);
    return {
      ...this.progress(run),
      ...{ url: `${this.api}/actions/jobs/${run.id}`, check_run_url: `${this.api}/check-runs/${run.id}` },
      ...{ run_id: run.suiteId, run_url: `${this.api}/actions/runs/${run.suiteId}`, workflow_name: 'CI' },
      ...{ head_branch: this.branchAt(run.sha), created_at: run.startedAt, labels: ['ubuntu-latest'] },
      ...{ runner_id: null, runner_name: null, runner_group_id: null, runner_group_name: null },
      steps: [{ number: 1, name, status, conclusion, started_at, completed_at }],
    };
  }

  status({ id, sha, context, state, description, createdAt }: Status): Json {
    return {
      ...{ id, node_id: nodeId('StatusContext', id), url: `${this.api}/statuses/${sha}`, context, state },
      ...{
        description: description ?? null,
        target_url: null,
        avatar_url: null,
        created_at: createdAt,
        updated_at: createdAt,
      },
    };
  }

  private progress(run: CheckRun): Json {
    const { id, name, sha, status, conclusion = null, startedAt, completedAt = null } = run;
    return {
      ...{ id, node_id: nodeId('CheckRun', id), name, head_sha: sha, html_url: this.page(run) },
      ...{ status, conclusion, started_at: startedAt, completed_at: completedAt },
    };
  }

  private page({ id, suiteId, app }: CheckRun): string {
    return app === 'actions' ? `${this.html}/actions/runs/${suiteId}/job/${id}` : `${this.html}/runs/${id}`;
  }

  /** GitHub leaves out those from forks. */
  private pullsAt(sha: string): Pull[] {
    return this.repo.issues
      .filter(isPull)
      .filter(({ state, pull }) => state === 'open' && pull.sha === sha && !pull.fork);
  }

  private branchAt(sha: string): string | null {
    return this.pullsAt(sha)[0]?.pull.head ?? null;
  }

  private briefPull({ id, number, pull }: Pull): Json {
    const repo = { id: this.repo.id, name: this.repo.name, url: this.api };
    const [head, base] = [
      { ref: pull.head, sha: pull.sha, repo },
      { ref: pull.base, sha: pull.baseSha, repo },
    ];
    return { id, number, url: `${this.api}/pulls/${number}`, head, base };
  }
}
