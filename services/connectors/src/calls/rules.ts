import { allowsTool, type CallRun, type Connector } from '#contracts';
import { writesRepo } from './repo-writes.js';

type Tool = Parameters<typeof writesRepo>[0];

/** Why nobody may call this tool, if that is so. No approval and no waiver changes it. */
export function whyForbidden(connector: Connector, tool: Tool): string | undefined {
  if (writesRepo(tool)) {
    return (
      'This did not run: no connector may change the contents of a repo, merge, or open a pull request. Changes go ' +
      'by `git push` and `create_pull_request`, which have their own cards, and merging is for people.'
    );
  }
  return allowsTool(connector, tool.name)
    ? undefined
    : `This did not run: the workspace's owner has not allowed that tool of ${connector.name}.`;
}

/** `tool` is missing when the server lists none of that name. */
export function whyRefused(connector: Connector, tool: Tool | undefined, run: CallRun): string | undefined {
  if (!tool) return `This did not run: ${connector.name} has no tool of that name.`;
  const onlyReads = run.kind === 'subscription' && !tool.readOnly;
  return (
    whyForbidden(connector, tool) ??
    (onlyReads ? `A subscription only reads, and ${connector.name} does not mark that tool read-only.` : undefined)
  );
}
