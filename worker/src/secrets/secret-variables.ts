import type { CopilotSession } from '@github/copilot-sdk';
import type { Secret } from '#worker-protocol';
import { runBeforeCommands } from '../turn/shell-script.js';

// The runtime withholds some names from its shells, such as GITHUB_TOKEN and OPENAI_API_KEY, and does not say which.
// So each value also travels under a second name, from which a shell takes whatever it lacks.
const spareName = (place: number): string => `ADJUTANT_SPARE_${place}`;

export const spareVariables = (secrets: Secret[] = []): Record<string, string> =>
  Object.fromEntries(secrets.map(({ value }, place) => [spareName(place), value]));

/** It holds no value. It runs before each command, and so drops the spares: what the agent then unsets stays unset. */
const scriptFor = (secrets: Secret[]): string =>
  secrets
    .map(({ name }, place) => [name, spareName(place)])
    .map(([name, spare]) => `if [ -n "\${${spare}+set}" ]; then export ${name}="$${spare}"; unset ${spare}; fi\n`)
    .join('');

export async function giveShellsSecrets(session: CopilotSession, path: string, secrets: Secret[] = []): Promise<void> {
  if (secrets.length) await runBeforeCommands(session, path, scriptFor(secrets));
}

/**
 * For an MCP server, from which the runtime withholds the same names. In its own variables, `${NAME}` is a secret.
 * These refer to the spares, since the runtime expands them, and would do so to a `$` in a value.
 */
export function serverVariables(own: Record<string, string> = {}, secrets: Secret[] = []): Record<string, string> {
  const references = new Map(secrets.map(({ name }, place) => [name, `\${${spareName(place)}}`]));
  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) => references.get(name) ?? whole);
  return Object.fromEntries([...references, ...Object.entries(own).map(([name, text]) => [name, fill(text)] as const)]);
}
