import { z } from 'zod';
import { Id, Repo, Sha } from './ids.js';
import { action, Nothing, query } from './message.js';

/** What a person may do in a repo through the app. Refused, with the reason, when they may not even read it. */
export class CheckRepoAccess extends query(
  'github.repo-access',
  z.object({ repo: Repo, personId: Id, asSubmodule: z.boolean().optional() }),
  z.object({
    canWrite: z.boolean(),
    defaultBranch: z.string(),
    appCanChangeWorkflows: z.boolean(),
    /** A public repo that is a project's, or a submodule of one, can be read without the app. */
    lacksApp: z.boolean().optional(),
  }),
) {}

/** A token for one repo's contents. One that writes is minted afresh each time. A public repo without the app has an empty one. */
export class MintRepoToken extends action(
  'github.mint-repo-token',
  z.object({ repo: Repo, write: z.boolean() }),
  z.object({ token: z.string(), gitUrl: z.url() }),
) {}

/** A file on the default branch, in base64, or nothing when there is none. Refused above `maxBytes`. */
export class ReadRepoFile extends query(
  'github.repo-file',
  z.object({ repo: Repo, path: z.string(), maxBytes: z.number() }),
  z.base64().optional(),
) {}

export class ReadBranchHead extends query(
  'github.branch-head',
  z.object({ repo: Repo, branch: z.string().min(1) }),
  Sha.optional(),
) {}

/** Nothing for a repo with no commits. */
export class ReadDefaultHead extends query('github.default-head', z.object({ repo: Repo }), Sha.optional()) {}

export const PullRequest = z.object({
  number: z.number(),
  url: z.url(),
  state: z.enum(['open', 'closed', 'merged']),
  head: z.string(),
  sha: Sha,
  base: z.string(),
  /** Once it is merged: the commit that this made on the base, be it a merge or a squash. */
  mergeSha: Sha.optional(),
  title: z.string(),
  body: z.string(),
});
export type PullRequest = z.infer<typeof PullRequest>;

export class ReadPullRequest extends query(
  'github.pull-request',
  z.object({ repo: Repo, number: z.number().int() }),
  PullRequest,
) {}

export class FindOpenPullRequest extends query(
  'github.open-pull-request-of',
  z.object({ repo: Repo, head: z.string() }),
  PullRequest.optional(),
) {}

/**
 * Opens a draft, or gives the pull request already open for that head. The text can mention nobody, and close
 * only the issue `askedIn`, by beginning with its `closingLine`.
 */
export class OpenPullRequest extends action(
  'github.open-pull-request',
  z.object({
    repo: Repo,
    head: z.string(),
    base: z.string(),
    title: z.string(),
    body: z.string(),
    askedIn: z.int().optional(),
  }),
  PullRequest,
) {}

/** Succeeds only once the delivery is stored or known to be of no use. Refused as `bad-signature` or `invalid`. */
export class ReceiveWebhook extends action(
  'github.receive-webhook',
  z.object({
    event: z.string(),
    signature: z.string(),
    delivery: z.string().optional(),
    body: z.string(),
    /** In place of a body too large for a message: its id under `LARGE_WEBHOOKS`. */
    blob: Id.optional(),
  }),
  Nothing,
) {}

/** The account that has this login now, if any has. `by` is who wants to know. */
export class FindGitHubAccount extends query(
  'github.account',
  z.object({ login: z.string().min(1), by: Id }),
  z.object({ id: z.number().int(), login: z.string(), isPerson: z.boolean() }).optional(),
) {}

/** The owner of the blobs that carry a webhook too large for a message. */
export const LARGE_WEBHOOKS = 'large-webhooks';

/** How news from GitHub arrives, and what went wrong in the last attempt to fetch some. */
export const GitHubIntake = z.object({ listens: z.boolean(), pollSeconds: z.number(), problems: z.array(z.string()) });
export type GitHubIntake = z.infer<typeof GitHubIntake>;

/** Nothing without a GitHub App, and until the first look. */
export class ReadGitHubIntake extends query('github.intake', z.object({}), GitHubIntake.optional()) {}

/** Each repo that has a project, once. */
export class ListProjectRepos extends query('project.repos', z.object({}), z.array(Repo)) {}
