import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { z } from 'zod';
import type { Settings } from '#platform';
import { DEADLINE_MS } from './finding.js';

export type GitHubSettings = NonNullable<Settings['github']>;

const permissions = z.record(z.string(), z.string());

export const AppDetails = z.object({
  slug: z.string(),
  html_url: z.url(),
  owner: z.object({ login: z.string().optional(), type: z.string().optional() }).nullish(),
  permissions,
  events: z.array(z.string()).default([]),
});
export type AppDetails = z.infer<typeof AppDetails>;

const Installation = z.object({
  id: z.number(),
  account: z.object({ login: z.string().optional() }).nullable(),
  html_url: z.url(),
  permissions,
  events: z.array(z.string()).default([]),
  repository_selection: z.string(),
  suspended_at: z.string().nullish(),
});
export type Installation = z.infer<typeof Installation>;

const withDeadline: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(DEADLINE_MS) });

/** Tries once, since whoever waits is a person at a terminal. */
export const impatientOctokit = (baseUrl: string): typeof Octokit =>
  Octokit.defaults({ baseUrl, userAgent: 'adjutant', request: { fetch: withDeadline } });

export const asApp = ({ appId, privateKey, apiUrl }: GitHubSettings): Octokit =>
  new App({ appId, privateKey, Octokit: impatientOctokit(apiUrl) }).octokit;

export const readApp = async (github: GitHubSettings): Promise<AppDetails> =>
  AppDetails.parse((await asApp(github).request('GET /app')).data);

/** The first hundred. */
export const listInstallations = async (github: GitHubSettings): Promise<Installation[]> =>
  z.array(Installation).parse((await asApp(github).request('GET /app/installations', { per_page: 100 })).data);

export const statusOf = (error: unknown): number | undefined =>
  z.object({ status: z.number() }).safeParse(error).data?.status;

export const settingsRoot = (url: string, org: string | undefined): string =>
  `${url}${org ? `/organizations/${encodeURIComponent(org)}` : ''}/settings`;

export const settingsPageOf = (url: string, { slug, owner }: AppDetails): string =>
  `${settingsRoot(url, owner?.type === 'Organization' ? owner.login : undefined)}/apps/${slug}`;
