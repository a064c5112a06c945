import type { ConnectorTool } from '#contracts';
import { clip } from '#platform';
import type { Tool } from '../tools/tool.js';
import { plainSchema } from './plain-schema.js';
import { offeredName } from './tool-names.js';

/** Some models take no more than 128 tools, and the runtime's and the gateway's own come first. */
export const MAX_NAMED_TOOLS = 60;
/** Every request of the turn carries them. */
const MAX_CHARS = 100_000;
const MAX_DESCRIPTION = 1000;

export interface Listed {
  alias: string;
  tools: ConnectorTool[];
}

export interface Chosen {
  alias: string;
  definition: Tool['definition'];
  readOnly: boolean;
}

function candidatesOf({ alias, tools }: Listed): Chosen[] {
  return tools.flatMap(({ name, description, readOnly, inputSchema }) => {
    const parameters = plainSchema(inputSchema);
    const told = clip(`From the connector ${alias}, in its server's words: ${description || name}`, MAX_DESCRIPTION);
    const definition = parameters && { name: offeredName(alias, name), description: told, parameters };
    return definition ? [{ alias, readOnly, definition }] : [];
  });
}

/** The tools that are offered by their own names. Connectors take turns, so that a large one crowds out no other. */
export function chooseTools(listed: Listed[]): Chosen[] {
  let room = MAX_CHARS;
  return listed
    .flatMap((one) => candidatesOf(one).map((tool, place) => ({ tool, place })))
    .sort((one, other) => one.place - other.place)
    .slice(0, MAX_NAMED_TOOLS)
    .map(({ tool }) => tool)
    .filter(({ definition }) => (room -= JSON.stringify(definition).length) >= 0);
}
