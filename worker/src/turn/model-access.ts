import type { CopilotSession, SessionConfigBase } from '@github/copilot-sdk';
import { ROUTES, type Start } from '#worker-protocol';
import type { Computer } from './computer.js';

/** The runtime asks again only when under an hour is left, and the key lasts as long as the turn. */
const KEY_SECONDS = 7 * 24 * 60 * 60;

/** Those of the runtime's own agents that may name a model of their own. */
const SUB_AGENTS = ['explore', 'task', 'general-purpose', 'code-review', 'security-review', 'research', 'rubber-duck'];

const originOf = ({ port }: Computer): string => `http://127.0.0.1:${port}`;

/** To the runtime, the gateway is both GitHub and Copilot. Being offline keeps it from calling anything else. */
export const modelVariables = (computer: Computer): Record<string, string> => ({
  COPILOT_OFFLINE: 'true',
  COPILOT_API_URL: `${originOf(computer)}${ROUTES.model}`,
  COPILOT_DEBUG_GITHUB_API_URL: originOf(computer),
});

/**
 * On every path the runtime's only credential is the turn's key, which the gateway swaps for the payer's. The gateway
 * also adds the effort: a session would remember it, and then fail on a later model that has none.
 */
export function modelConfig({ key, model: { via, name, blind } }: Start, computer: Computer): SessionConfigBase {
  // The gateway meters HTTP, and carries no WebSocket.
  const copilot = { model: name, capi: { enableWebSocketResponses: false } };
  switch (via) {
    case 'seat':
      return { ...copilot, gitHubTokenProvider: () => ({ kind: 'token', accessToken: key, expiresIn: KEY_SECONDS }) };
    case 'organisation':
      return { ...copilot, gitHubToken: key };
    case 'openai':
    case 'anthropic':
      return {
        model: name,
        provider: { type: via, baseUrl: `${originOf(computer)}${ROUTES.model}`, bearerToken: key },
        // Without this the runtime silently drops the images that tools give, `view` among them.
        modelCapabilities: { supports: { vision: !blind } },
      };
  }
}

/** The gateway allows a turn no other model. */
export async function keepSubAgentsOnModel({ rpc }: CopilotSession, { model, brief }: Start): Promise<void> {
  if ((brief.mode === 'empty' && !brief.helper) || (model.via !== 'seat' && model.via !== 'organisation')) return;
  const agents = Object.fromEntries(SUB_AGENTS.map((name) => [name, { model: 'inherit' }]));
  await rpc.tools.updateSubagentSettings({ subagents: { agents } });
}
