import type { SessionConfigBase } from '@github/copilot-sdk';
import type { Start } from '#worker-protocol';
import { serverVariables } from '../secrets/secret-variables.js';

const NOTHING_FROM_DISK: SessionConfigBase = {
  skipCustomInstructions: true,
  enableOnDemandInstructionDiscovery: false,
  enableConfigDiscovery: false,
  enableFileHooks: false,
  enableSkills: false,
};

/** What a job's session takes from its clone, and the servers that it runs there. */
export function cloneConfig({ brief: { ignoresClone, mcp = {} }, secrets }: Start, cwd: string): SessionConfigBase {
  const servers = Object.entries(mcp).map(
    ([name, { command, args = [], env }]) =>
      [name, { type: 'stdio', command, args, env: serverVariables(env, secrets), workingDirectory: cwd }] as const,
  );
  return {
    ...(ignoresClone && NOTHING_FROM_DISK),
    ...(servers.length > 0 && { mcpServers: Object.fromEntries(servers) }),
  };
}
