import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { ReadCheckLog, ReadChecks, type Refusal } from '#contracts';
import { handler } from '#eventing';
import { messageOf } from '#platform';
import { isRefusal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { CheckRun, checksOf, CheckSuite, CommitStatus, isOfActions, workflowsOf } from './check-states.js';
import { tailOf } from './log-tail.js';

const Log = z.union([z.string(), z.instanceof(ArrayBuffer).transform((bytes) => Buffer.from(bytes).toString())]);

export const lacksPermission = (error: unknown): error is Refusal =>
  isRefusal(error, 'github-refused') && /not accessible by integration/i.test(error.message);

/** A refusal counts against the rate limit, which a poll of every task would soon use up. */
@Injectable()
class Forbidden {
  private readonly lately = new LRUCache<string, true>({ max: 1000, ttl: 5 * 60_000 });

  /** Any other failure must not pass for a commit with no checks. */
  async unless<T>(key: string, read: () => Promise<T>): Promise<T | undefined> {
    if (this.lately.has(key)) return undefined;
    return read().catch((error: unknown) => {
      if (!lacksPermission(error)) throw error;
      this.lately.set(key, true);
      return undefined;
    });
  }
}

export const runsOf = (github: GitHubApi, repo: string, ref: string, filter: object = {}): Promise<CheckRun[]> =>
  github.list(repo, 'GET /commits/{ref}/check-runs', CheckRun, { ref, ...filter }, { key: 'check_runs' });

const suitesOf = (github: GitHubApi, repo: string, ref: string): Promise<CheckSuite[]> =>
  github.list(repo, 'GET /commits/{ref}/check-suites', CheckSuite, { ref }, { key: 'check_suites' });

/** The latest of each context. The combined state is of no use: it says pending when there are none. */
const statusesOf = (github: GitHubApi, repo: string, ref: string): Promise<CommitStatus[]> =>
  github.list(repo, 'GET /commits/{ref}/status', CommitStatus, { ref }, { key: 'statuses' });

async function logOfRun(github: GitHubApi, repo: string, id: number): Promise<string> {
  const { app, conclusion, output } = await github.call(repo, 'GET /check-runs/{id}', CheckRun, { id });
  const said = [output?.title, output?.summary, output?.text].filter(Boolean).join('\n');
  // The failure goes back to the task even when its log is too large, has expired, or may not be read.
  const log = isOfActions({ app })
    ? await github
        .call(repo, 'GET /actions/jobs/{id}/logs', Log, { id })
        .catch((error: unknown) => `${said}\nIts log could not be read. ${messageOf(error)}`)
    : said;
  return `It ended as: ${conclusion}\n${tailOf(log)}`.trim();
}

export const checkHandlers = [
  Forbidden,

  handler(ReadChecks, async ({ data: { repo, sha } }, { get }) => {
    const github = get(GitHubApi);
    // Before the runs, so that a workflow seen to have ended has all of its runs among them.
    const suites = await get(Forbidden).unless(`runs ${repo}`, () => suitesOf(github, repo, sha));
    const [runs, statuses, slug] = await Promise.all([
      get(Forbidden).unless(`runs ${repo}`, () => runsOf(github, repo, sha)),
      get(Forbidden).unless(`statuses ${repo}`, () => statusesOf(github, repo, sha)),
      github.slug(),
    ]);
    const checks = [...checksOf(runs ?? [], statuses ?? [], slug), ...workflowsOf(suites ?? [], runs ?? [])];
    return { checks, partial: !runs || !statuses };
  }),

  handler(ReadCheckLog, async ({ data: { repo, sha, check } }, { get }) => {
    if (check.kind === 'run') return logOfRun(get(GitHubApi), repo, check.id);
    if (check.kind === 'workflow') return 'A workflow failed before any job began, as when its file is not valid.';
    // A status links to its log at an address of its author's choosing, which is never fetched.
    const status = (await statusesOf(get(GitHubApi), repo, sha)).find(({ id }) => id === check.id);
    return tailOf(`${status?.description ?? ''}\nA commit status has no log on GitHub.`).trim();
  }),
];
