import { z } from 'zod';
import { isRealWebhookUrl, WEBHOOK_EVENTS } from '#platform';
import { failed, passed, type Outcome } from './finding.js';
import {
  asApp,
  listInstallations,
  readApp,
  settingsPageOf,
  statusOf,
  type AppDetails,
  type GitHubSettings,
  type Installation,
} from './github-app.js';

export interface Hook {
  url?: string;
  /** The answer to the last delivery; 0 when there was none. */
  lastStatus?: number;
}

const lackingEvents = ({ events }: { events: string[] }): string =>
  Object.entries(WEBHOOK_EVENTS)
    .flatMap(([event, label]) => (events.includes(event) ? [] : [label]))
    .join(', ');

/** None of this keeps Adjutant from starting, since polls make up for it. */
export function judgeDelivery(
  github: GitHubSettings,
  app: AppDetails,
  installations: Installation[],
  hook: Hook,
): Outcome {
  const page = settingsPageOf(github.url, app);
  const { url, lastStatus = 0 } = hook;
  if (!isRealWebhookUrl(url)) {
    return passed(`polls every ${github.pollSeconds} seconds; for webhooks, run \`adjutant setup --public-url URL\``);
  }
  const secretFix = `Set the same secret in ADJUTANT_GITHUB_WEBHOOK_SECRET and under Webhook at ${page}`;
  if (!github.webhookSecret) return failed(`polls, since it has no secret for the webhooks sent to ${url}`, secretFix);
  if (lackingEvents(app)) {
    return failed(
      `listens at ${url}, but the repo app lacks the events ${lackingEvents(app)}`,
      `Tick them under Subscribe to events at ${page}/permissions, and save.`,
    );
  }
  const behind = installations.find(lackingEvents);
  if (behind) {
    const where = `the installation on ${behind.account?.login ?? 'an enterprise'}`;
    return failed(`${where} lacks the events ${lackingEvents(behind)}`, `Accept the request at ${behind.html_url}`);
  }
  if (lastStatus === 401) return failed(`the last webhook to ${url} was refused as unsigned`, secretFix);
  // No answer, or a proxy's 502, is what GitHub gets whenever Adjutant is stopped.
  if (lastStatus >= 300 && lastStatus < 500 && lastStatus !== 400) {
    const fix = `Under Webhook at ${page}, set Webhook URL to the public URL followed by /github/webhooks`;
    return failed(`the last webhook to ${url} was answered with ${lastStatus}`, fix);
  }
  return passed(`listens at ${url}`);
}

async function readHook(github: GitHubSettings): Promise<Hook> {
  const octokit = asApp(github);
  try {
    const { url } = z
      .object({ url: z.string().optional() })
      .parse((await octokit.request('GET /app/hook/config')).data);
    if (!isRealWebhookUrl(url)) return {};
    const { data } = await octokit.request('GET /app/hook/deliveries', { per_page: 1 });
    return { url, lastStatus: z.array(z.object({ status_code: z.int() })).parse(data)[0]?.status_code };
  } catch (error) {
    if (statusOf(error) === 404) return {};
    throw error;
  }
}

export const checkDelivery = async (github: GitHubSettings): Promise<Outcome> =>
  judgeDelivery(github, ...(await Promise.all([readApp(github), listInstallations(github), readHook(github)])));
