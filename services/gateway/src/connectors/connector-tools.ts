import { z } from 'zod';
import { Id, MAX_TOOL_NAME, parseOrRefuse, Refusal, type ConnectorTool } from '#contracts';
import { clip } from '#platform';
import { Offset, pageOf } from '../tools/paging.js';
import { tool, type Tool } from '../tools/tool.js';
import { READ_RESULT, restOfResult } from './results.js';
import { isOfConnector, isOfferedName, offeredName, plainToolIn } from './tool-names.js';
import { CALL_TOOL, connectorWhere, toolsOf, useConnector } from './use-connector.js';

export const LIST_TOOLS = 'list_connector_tools';

const Alias = z.string().max(200).describe("The connector's name, as your instructions give it.");
const ToolName = z.string().min(1).max(MAX_TOOL_NAME);
const Arguments = z.looseObject({});

const lineOf = ({ name, readOnly, description }: ConnectorTool): string =>
  `${name} (${readOnly ? 'reads' : 'changes'}): ${clip(description.replace(/\s+/g, ' '), 200)}`;

const listTools = tool({
  name: LIST_TOOLS,
  readOnly: true,
  description: "List a connector's tools, or with `tool` give all about one, including its arguments.",
  input: z.object({ connector: Alias, tool: ToolName.optional(), offset: Offset }),
  async run({ connector: alias, tool: name, offset }, caller) {
    const tools = await toolsOf(await connectorWhere((one) => one === alias, caller), caller);
    const wanted = tools.find((one) => one.name === name);
    if (name && !wanted) throw new Refusal('unknown-tool', `${alias} has no tool of that name that you may call.`);
    const text = wanted ? JSON.stringify(wanted) : tools.map(lineOf).join('\n');
    return text ? pageOf(`the connector ${alias}`, text, offset) : `${alias} has no tools that you may call.`;
  },
});

const callTool = tool({
  name: CALL_TOOL,
  hasOwnCard: true,
  oneAtATime: true,
  description: `Call any tool of a connector, by the name that ${LIST_TOOLS} gives. Make such calls one at a time.`,
  input: z.object({ connector: Alias, tool: ToolName, arguments: Arguments.default({}) }),
  async run({ connector: alias, tool: name, arguments: input }, caller) {
    return useConnector({ connector: await connectorWhere((one) => one === alias, caller), tool: name, input }, caller);
  },
});

const readResult = tool({
  name: READ_RESULT,
  readOnly: true,
  description: "Read on in a connector's result that was too long to be given whole.",
  input: z.object({ result: Id, offset: Offset }),
  run: ({ result, offset }, caller) => restOfResult(result, offset, caller),
});

/** They reach whatever is not offered by its own name: too many tools, an odd schema, or a server that was slow. */
export const connectorTools = [listTools, callTool, readResult];

/** A connector's tool under its own name. The name alone says which, so a restart of the gateway loses nothing. */
export function namedTool(definition: Tool['definition'], oneAtATime = false): Tool {
  const { name } = definition;
  const parse = (raw: unknown): Record<string, unknown> => parseOrRefuse(Arguments, raw ?? {}, `arguments for ${name}`);
  return {
    definition,
    hasOwnCard: true,
    oneAtATime,
    parse,
    async run(raw, caller) {
      const connector = await connectorWhere((alias) => isOfConnector(name, alias), caller);
      const isIt = (one: ConnectorTool): boolean => offeredName(connector.alias, one.name) === name;
      const real = plainToolIn(name) ?? (await toolsOf(connector, caller)).find(isIt)?.name;
      if (!real) throw new Refusal('unknown-tool', `${connector.alias} has no such tool any more.`);
      return useConnector({ connector, tool: real, input: parse(raw) }, caller);
    },
  };
}

export const connectorToolCalled = (name: string): Tool | undefined =>
  isOfferedName(name)
    ? namedTool({ name, description: '', parameters: {} })
    : connectorTools.find(({ definition }) => definition.name === name);
