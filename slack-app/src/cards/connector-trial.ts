import type { KnownBlock } from '@slack/types';
import { allowsTool, type Connector } from '#contracts';
import { clip } from '#platform';
import { buttons, firstLines, richText, section, span } from './blocks.js';
import type { Modal } from './config.js';
import { infoModal, testButton, titleOf } from './connectors.js';
import { counted, oneLine } from './text.js';

type Tool = { name: string; readOnly: boolean; writesRepo?: boolean };
type Trial = { ok: true; tools: Tool[] } | { ok: false; problem: string };

const ROOM = 2500;

function group(heading: string, names: string[]): KnownBlock[] {
  const lines = names.map((name) => [span(clip(oneLine(name), 200), 'code')]);
  return names.length ? [richText({ heading, lines: firstLines(lines, names.length, ROOM) })] : [];
}

function toolBlocks(connector: Connector, tools: Tool[]): KnownBlock[] {
  const named = (matches: (tool: Tool) => boolean): string[] => tools.filter(matches).map(({ name }) => name);
  const isAllowed = ({ name, writesRepo }: Tool): boolean => !writesRepo && allowsTool(connector, name);
  const changes = named((tool) => isAllowed(tool) && !tool.readOnly);
  const absent = connector.allowedTools?.filter((name) => !tools.some((tool) => tool.name === name)) ?? [];
  return [
    section(`:white_check_mark: ${titleOf(connector)} answered, and has ${counted(tools.length, 'tool')}.`),
    ...group('Allowed, but the server has no such tool', absent),
    ...group(
      'These only read, and run at once',
      named((tool) => isAllowed(tool) && tool.readOnly),
    ),
    ...group(`These may change things, and ${connector.approvalWaived ? 'run without' : 'wait on'} a card`, changes),
    ...group(
      "Not allowed by the workspace's owner",
      named((tool) => !isAllowed(tool) && !tool.writesRepo),
    ),
    ...group(
      "Always refused, since they write a repo's contents or merge",
      named((tool) => Boolean(tool.writesRepo)),
    ),
  ];
}

/** What a server said when it was asked for its tools. */
export const trialModal = (connector: Connector, trial: Trial, { justSaved = false } = {}): Modal =>
  infoModal(
    'Connector test',
    trial.ok
      ? toolBlocks(connector, trial.tools)
      : [
          section(`:warning: ${justSaved ? 'It is saved, but ' : ''}${titleOf(connector)} did not pass the test.`),
          richText({ quote: clip(trial.problem, 2000) }),
          buttons(testButton(connector, 'Test again')),
        ],
  );
