import { z } from 'zod';
import { MintCopilotToken, Refusal } from '#contracts';
import { handler } from '#eventing';
import { GitHubApi } from '../api/github-api.js';

export const mintCopilotToken = handler(MintCopilotToken, async ({ data: { repo } }, { get }) => {
  const github = get(GitHubApi);
  const installation = await github.installation(repo);
  if (installation.permissions.copilot_requests !== 'write') {
    throw new Refusal(
      'no-copilot-permission',
      `The organisation cannot pay: the GitHub App lacks the Copilot Requests permission on ${repo}. Give the app "Copilot Requests: Read and write" in its settings on GitHub, and accept that on its installation, which must cover all repositories.`,
    );
  }
  const { id } = await github.call(repo, 'GET ', z.object({ id: z.number() }));
  const minted = await github.mint(repo, installation, {
    repository_ids: [id],
    permissions: { copilot_requests: 'write' },
  });
  return { token: minted.token, expiresAt: new Date(minted.expires_at).toISOString() };
});
