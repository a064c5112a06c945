import { onlyReads, type Cli } from '#worker-protocol';
import { commandsIn } from './shell-words.js';

type Listed = Pick<Cli, 'name' | 'command' | 'readOnly'>;

/** These start no other program, so a tool's output may pass through them. */
const FILTERS = new Set(['cat', 'cd', 'cut', 'echo', 'grep', 'head', 'jq', 'sort', 'tail', 'tr', 'uniq', 'wc']);

/** `writes` are the runs that are not on the list, word by word. Without it, the line could not be read. */
export interface Use {
  clis: Listed[];
  writes?: string[][];
}

const mentions = (text: string, { command }: Listed): boolean =>
  new RegExp(`(?<![\\w.-])${command}(?![\\w./-])`).test(text.replace(/\\\n|['"\\]/g, ''));

/** What a line of shell does with these tools. Nothing, if it uses none. */
export function useOf(text: string, all: Listed[]): Use | undefined {
  const clis = all.filter((cli) => mentions(text, cli));
  if (!clis.length) return undefined;
  const runs = commandsIn(text)?.filter(([program = '']) => !FILTERS.has(program));
  const cliOf = ([program]: string[]): Listed | undefined => clis.find(({ command }) => command === program);
  if (!runs?.every(cliOf)) return { clis };
  if (!runs.length) return undefined;
  return {
    clis: clis.filter((cli) => runs.some((run) => cliOf(run) === cli)),
    writes: runs.filter((run) => !onlyReads(cliOf(run)?.readOnly ?? [], run.slice(1))),
  };
}

/** What the person has approved in one turn. A script can run a tool that its command line never names. */
export class Approvals {
  private readonly uses = new Set<{ commands: string[]; runs?: string[] }>();

  /** Gives the way to end it. */
  add({ clis, writes }: Use): () => void {
    const use = { commands: clis.map(({ command }) => command), runs: writes?.map((words) => JSON.stringify(words)) };
    this.uses.add(use);
    return () => void this.uses.delete(use);
  }

  /** A run whose words were known counts once. A line that could not be read may make any number. */
  take(command: string, args: string[]): boolean {
    const [uses, run] = [[...this.uses], JSON.stringify([command, ...args])];
    const spelt = uses.find(({ runs }) => runs?.includes(run))?.runs;
    spelt?.splice(spelt.indexOf(run), 1);
    return !!spelt || uses.some(({ commands, runs }) => !runs && commands.includes(command));
  }
}
