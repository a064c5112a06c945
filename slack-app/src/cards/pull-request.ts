import { shortSha, type DraftPullRequest } from '#contracts';
import { context, plainPassage, richText, span, type Card, type Passage, type Text } from './blocks.js';
import { chunks, counted, oneLine } from './text.js';

const BODY_PER_MESSAGE = 8000;

// Shown as its source, because rendered Markdown could hide what will be published.
const bodyParts = (body: string): string[] => chunks(body, BODY_PER_MESSAGE).filter((part) => part.trim());

export function pullRequestPassages({ head, base, sha, title }: DraftPullRequest, body: string): Passage[] {
  const [first, ...rest] = bodyParts(body);
  const code = (text: string): ReturnType<typeof span> => span(oneLine(text), 'code');
  const route = [code(head), span(' into '), code(base), span(' at '), code(shortSha(sha))];
  return [
    { heading: oneLine(title), lines: [route] },
    first ? { quote: first } : { lines: [[span('It has no description.')]] },
    ...(rest.length ? [{ heading: `The description goes on in ${counted(rest.length, 'more message')} below.` }] : []),
  ];
}

/** The messages that follow a card whose description does not fit in it. */
export function restOfBody(body: string): Card<Text>[] {
  const parts = bodyParts(body);
  return parts.slice(1).map((quote, index) => {
    const text = `Pull request description, part ${index + 2} of ${parts.length}`;
    return [
      { text, blocks: [context(text), richText({ quote })] },
      { text, blocks: plainPassage({ heading: text, quote }) },
    ];
  });
}
