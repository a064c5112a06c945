import type { CopilotSession } from '@github/copilot-sdk';
import { mcpStepName, type Brief } from '#worker-protocol';
import { head } from '../text.js';
import type { Recorder } from './recorder.js';

/** Waits for a job's servers, and records those that did not start. Gives what to tell the agent of them. */
export async function awaitServers(session: CopilotSession, { mcp = {} }: Brief, recorder: Recorder): Promise<string> {
  const names = Object.keys(mcp);
  if (!names.length) return '';
  const { servers } = await session.rpc.mcp.list();
  const news = names.flatMap((name) => {
    const server = servers.find((one) => one.name === name);
    if (server?.status === 'connected') return [];
    const why = server?.error ?? `Its status is ${server?.status ?? 'unknown'}.`;
    recorder.setup({ name: mcpStepName(name), output: why, ok: false });
    return `\n\n${mcpStepName(name)} did not start, so work without its tools: ${JSON.stringify(head(why, 500))}`;
  });
  return news.join('');
}
