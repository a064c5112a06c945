import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { GitHubIntake, LARGE_WEBHOOKS, ListProjectRepos, ReadGitHubIntake } from '#contracts';
import { Blobs, Buckets, Context, diskReadiness, handler, reactor, timer, type Bucket } from '#eventing';
import { isDiskLow, isRealWebhookUrl, logger, messageOf, POLL_SLOWDOWN, Settings } from '#platform';
import { ifMissing } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { CatchUp } from './catch-up.js';
import { MentionPoll } from './poll.js';

const log = logger('github');

const KEY = 'latest';
const ABANDONED_MS = 10 * 60_000;

const HookConfig = z.object({ url: z.string().optional() });

/** Makes up for webhooks: for the ones that failed, and for having none. */
@Injectable()
export class Intake {
  private readonly reports: Bucket<GitHubIntake>;
  private nextRound = 0;
  private roundsSincePoll = Infinity;
  private pollProblems: string[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
    private readonly poll: MentionPoll,
    private readonly catchUp: CatchUp,
    buckets: Buckets,
  ) {
    this.reports = buckets.open('github-intake', GitHubIntake);
  }

  async report(): Promise<GitHubIntake | undefined> {
    return this.settings.github && this.reports.get(KEY);
  }

  async tick(now: number): Promise<void> {
    const { github } = this.settings;
    if (!github || now < this.nextRound || isDiskLow(this.settings)) return;
    this.nextRound = now + github.pollSeconds * 1000;
    await this.catchUp.takeNote(now);
    const problems: string[] = [];
    const webhookUrl = await orNote(problems, 'Reading the webhook', () => this.webhookUrl(github.webhookSecret));
    if (webhookUrl) await orNote(problems, 'Catching up', () => this.catchUp.run());

    // A webhook can be switched off or lack an event, and GitHub forgets a delivery after three days.
    const rounds = webhookUrl ? POLL_SLOWDOWN : 1;
    const repos = (await orNote(problems, 'Listing the projects', () => this.followProjects(now))) ?? [];
    if (++this.roundsSincePoll >= rounds) {
      this.roundsSincePoll = 0;
      const found: string[] = [];
      for (const repo of repos) await orNote(found, `Polling ${repo}`, () => this.poll.poll(repo));
      this.pollProblems = found;
      await this.dropAbandonedBodies(now);
    }
    problems.push(...this.pollProblems);
    await this.publish({ listens: Boolean(webhookUrl), pollSeconds: github.pollSeconds * rounds, problems });
  }

  private async webhookUrl(secret?: string): Promise<string | undefined> {
    if (!secret) return undefined;
    const config = await this.context.get(GitHubApi).readAsApp('GET /app/hook/config', HookConfig).catch(ifMissing);
    return isRealWebhookUrl(config?.data.url) ? config.data.url : undefined;
  }

  /** Gives the repos that can be polled, which a new one cannot be until it has been noted. */
  private async followProjects(now: number): Promise<string[]> {
    // In this order, so a project that is added meanwhile is not taken for a deleted one.
    const noted = new Set(await this.poll.noted());
    const repos = await this.context.send(new ListProjectRepos({}));
    const current = new Set(repos.map((repo) => repo.toLowerCase()));
    for (const repo of noted) if (!current.has(repo)) await this.poll.forget(repo);
    for (const repo of current) if (!noted.has(repo)) await this.poll.takeNote(repo, now);
    return repos.filter((repo) => noted.has(repo.toLowerCase()));
  }

  /** The web service deletes each one itself, unless it is killed first. */
  private async dropAbandonedBodies(now: number): Promise<void> {
    const blobs = this.context.get(Blobs);
    for (const { name, storedAt } of await blobs.list(LARGE_WEBHOOKS)) {
      if (Date.parse(storedAt) < now - ABANDONED_MS) await blobs.delete(name);
    }
  }

  private async publish(report: GitHubIntake): Promise<void> {
    const shown = { ...report, problems: report.problems.slice(0, 20) };
    const before = await this.reports.get(KEY);
    if (JSON.stringify(before) === JSON.stringify(shown)) return;
    for (const problem of shown.problems) if (!before?.problems.includes(problem)) log.warn(problem);
    await this.reports.put(KEY, shown);
  }
}

/** One step's trouble holds up no other, and the next round tries it again. */
const orNote = <T>(problems: string[], step: string, work: () => Promise<T>): Promise<T | undefined> =>
  work().catch((error: unknown) => void problems.push(`${step}: ${messageOf(error)}`));

export const intakeProviders = [
  MentionPoll,
  CatchUp,
  Intake,
  diskReadiness('github'),
  timer('take-in-github-news', 1000, (now, { get }) => get(Intake).tick(now.getTime())),
  // So that a mention written right after a project is added counts.
  reactor('note-new-project-repos', {
    'project.created': ({ data, time }, { get }) => get(MentionPoll).takeNote(data.repo, Date.parse(time)),
  }),
  handler(ReadGitHubIntake, (_query, { get }) => get(Intake).report()),
];
