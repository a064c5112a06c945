import { idFrom } from '#contracts';

// What every model's API takes as the name of a tool.
const MAX_NAME = 64;
const MAX_PREFIX = 24;
const JOINT = '__';
const MARKED = /--[0-9a-f]{8}$/;

/** A name that had to be changed ends in a mark of the real one, so that no two come out alike. */
const marked = (name: string, stem: string, max: number): string =>
  `${stem.slice(0, max - 10)}--${idFrom(name).slice(0, 8)}`;

function prefixOf(alias: string): string {
  const isPlain = /^[a-z][a-z\d-]*$/.test(alias) && alias.length <= MAX_PREFIX && !MARKED.test(alias);
  return isPlain ? alias : marked(alias, alias.replace(/[^a-z\d]+/gi, '-').replace(/^(?![a-z])/i, 'c'), MAX_PREFIX);
}

/** What an agent calls a connector's tool. */
export function offeredName(alias: string, tool: string): string {
  const start = prefixOf(alias) + JOINT;
  const room = MAX_NAME - start.length;
  const isPlain = /^[\w-]+$/.test(tool) && tool.length <= room && !MARKED.test(tool);
  return start + (isPlain ? tool : marked(tool, tool.replace(/[^\w-]+/g, '_'), room));
}

export const isOfferedName = (name: string): boolean => name.includes(JOINT);

export const isOfConnector = (name: string, alias: string): boolean => name.startsWith(prefixOf(alias) + JOINT);

/** The server's own name for it. For one that had to be changed, only the server's list can tell. */
export function plainToolIn(name: string): string | undefined {
  return MARKED.test(name) ? undefined : name.slice(name.indexOf(JOINT) + JOINT.length);
}
