import { z } from 'zod';
import { check, DEADLINE_MS, failed, passed, skipped, type Finding, type Outcome } from '../checks/finding.js';
import { asApp, impatientOctokit, listInstallations, type GitHubSettings } from '../checks/github-app.js';
import { DIFFERS } from './live-slack.js';

const HALF_AN_HOUR = 30 * 60 * 1000;

const Token = z.object({ token: z.string(), expires_at: z.string(), permissions: z.record(z.string(), z.string()) });
type Token = z.infer<typeof Token>;
const Repos = z.object({ repositories: z.array(z.object({ full_name: z.string(), default_branch: z.string() })) });

function judgeToken({ permissions, expires_at }: Token): Outcome {
  const granted = Object.entries(permissions).map(([name, level]) => `${name}: ${level}`);
  if (granted.some((grant) => !/^(contents|metadata): read$/.test(grant))) {
    return failed(`a token asked only to read contents has ${granted.join(', ')}`, DIFFERS);
  }
  if (Date.parse(expires_at) - Date.now() < HALF_AN_HOUR) {
    return failed(`a new token ends at ${expires_at}`, `Check this machine's clock. ${DIFFERS}`);
  }
  return passed('a token gets only the permissions asked for, and lasts long enough');
}

/** Asks only for the lists of refs, so nothing can be written even if GitHub would allow it. */
async function tryGit(repoUrl: string, token: string): Promise<Outcome> {
  const authorization = `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  const statusFor = async (service: string): Promise<number> => {
    const init = { headers: { authorization }, signal: AbortSignal.timeout(DEADLINE_MS) };
    const response = await fetch(`${repoUrl}.git/info/refs?service=${service}`, init);
    await response.body?.cancel();
    return response.status;
  };
  const [fetching, pushing] = [await statusFor('git-upload-pack'), await statusFor('git-receive-pack')];
  if (fetching === 200 && [401, 403, 404].includes(pushing))
    return passed(`that token may fetch ${repoUrl}, and not push`);
  return failed(`${repoUrl} answers that token's fetch with ${fetching}, and its push with ${pushing}`, DIFFERS);
}

export async function checkGitHubLive(github: GitHubSettings): Promise<Finding[]> {
  let token: string | undefined;
  const tokens = await check('Live: GitHub tokens', DIFFERS, async () => {
    const [installation] = await listInstallations(github);
    if (!installation) return skipped('the repo app is not installed');
    const { data } = await asApp(github).request('POST /app/installations/{installation_id}/access_tokens', {
      installation_id: installation.id,
      permissions: { contents: 'read' },
    });
    const minted = Token.parse(data);
    token = minted.token;
    return judgeToken(minted);
  });
  const git = await check('Live: git', DIFFERS, async () => {
    if (!token) return skipped('there is no token to try');
    const octokit = new (impatientOctokit(github.apiUrl))({ auth: token });
    try {
      const [repo] = Repos.parse((await octokit.request('GET /installation/repositories')).data).repositories;
      return repo ? await tryGit(`${github.url}/${repo.full_name}`, token) : skipped('the installation has no repo');
    } finally {
      await octokit.request('DELETE /installation/token');
    }
  });
  return [tokens, git];
}
