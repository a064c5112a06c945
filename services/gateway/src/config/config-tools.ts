import { z } from 'zod';
import { idFrom, ProposeSettings, ReadProjectConfig } from '#contracts';
import { clip } from '#platform';
import { inSlack } from '../tools/github-side.js';
import { agentOf, tool } from '../tools/tool.js';

// The runtime turns a result above 50 kB into a file, which a coordinator cannot open.
const MAX_VALUE = 800;

const readProjectConfig = tool({
  name: 'read_project_config',
  readOnly: true,
  description: "See each key of the project's config, where its value comes from, and the state of the project file.",
  input: z.object({}),
  async run(_input, { turn, send }) {
    const { projectId } = agentOf(turn, 'coordinator');
    const { keys, file, warnings, unreachable } = await send(new ReadProjectConfig({ projectId, fresh: true }));
    const shown = keys.map((key) => ({ ...key, value: key.value && clip(key.value, MAX_VALUE) }));
    return { file, keys: shown, warnings, unreachable };
  },
});

const proposeSettings = tool({
  name: 'propose_settings',
  offeredTo: inSlack,
  hasOwnCard: true,
  description:
    'Propose project settings on a card, which any member accepts or declines. Nothing changes until one accepts. ' +
    'Keys that you leave out stay as they are. Do not wait for the answer: a later turn is told.',
  input: z.object({
    yaml: z
      .string()
      .max(20_000)
      .describe(
        'YAML with any of: commands (setup, build, test, dev, devUrl), workers (max), instructions and skills ' +
          '(lists of paths), verify, connectors, mcp, secrets (names only), template, service, services.',
      ),
    reason: z.string().trim().min(1).max(500).describe('What it is based on, in a sentence or two.'),
  }),
  async run({ yaml, reason }, { turn, callId, send }) {
    const { projectId } = agentOf(turn, 'coordinator');
    await send(new ProposeSettings({ proposalId: idFrom('proposal', callId), projectId, turn, yaml, reason }));
    return 'The card is on its way. The settings stay as they are until a member accepts it.';
  },
});

export const configTools = [readProjectConfig, proposeSettings];
