import type { Call, ConnectorAuth } from '#contracts';
import { clip, revealed } from '#platform';
import { plainPassage, richText, span, type Card, type Passage, type Text } from './blocks.js';
import type { Face } from './face.js';
import { chunks, counted, escaped, inert, oneLine } from './text.js';

const PER_MESSAGE = 8000;
const GIST = 100;

const TITLES: Record<Call['what'], string> = { command: 'Run a command', edit: 'Change files', tool: 'Use a tool' };
const LEGEND = 'A marker such as ⟦U+200B⟧ stands for one character that Slack would hide or act on.';

const AS_YOU = 'It acts as you, with your own account there.';
const IDENTITIES: Record<ConnectorAuth, string> = {
  none: 'It acts with no account.',
  workspace: "It acts with the workspace's shared account.",
  token: AS_YOU,
  oauth: AS_YOU,
};

const titleOf = ({ what, connector }: Call): string =>
  connector ? `Make a change in ${escaped(oneLine(connector.title), GIST)}` : TITLES[what];

function gistOf({ what, title }: Call, shown: string): string {
  if (what === 'tool') return title;
  const file = what === 'edit' ? /^(?:diff --git a|\*\*\* \w+ File: )(.+?)(?: b\/|$)/m.exec(shown)?.[1] : undefined;
  return file ?? shown;
}

export function callFace(call: Call, detail: string): Face {
  const shown = revealed(detail);
  const [first, ...rest] = chunks(shown, PER_MESSAGE);
  const passages: Passage[] = [{ heading: inert(oneLine(call.title)), code: first }];
  if (rest.length) passages.push({ heading: `It goes on in ${counted(rest.length, 'more message')} below.` });
  if (shown !== detail) passages.push({ lines: [[span(LEGEND)]] });
  if (call.connector) passages.push({ lines: [[span(IDENTITIES[call.connector.auth])]] });
  return {
    title: titleOf(call),
    gist: clip(oneLine(gistOf(call, shown)), GIST),
    passages,
    rest: rest.map((code, index): Card<Text> => {
      const text = `${TITLES[call.what]}, part ${index + 2} of ${rest.length + 1}`;
      return [
        { text, blocks: [richText({ heading: text, code })] },
        { text, blocks: plainPassage({ heading: text, code }) },
      ];
    }),
    promise: 'Nothing runs until you approve, and then only what is shown here, once.',
    declined: 'Nothing ran.',
  };
}
