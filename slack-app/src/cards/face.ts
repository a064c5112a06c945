import type { ApprovalAction } from '#contracts';
import type { Card, Passage, Text } from './blocks.js';
import { callFace } from './call.js';
import { pullRequestPassages, restOfBody } from './pull-request.js';
import { pushPassages, refName } from './push.js';
import { oneLine } from './text.js';

/** What one kind of approval shows, in its card, in App Home and in the modal that reviews it. */
export interface Face {
  /** In mrkdwn. */
  title: string;
  /** One line of plain text that tells it from others of its kind. */
  gist: string;
  passages: Passage[];
  /** Messages that follow the card, with what does not fit in it. */
  rest: Card<Text>[];
  /** What approving allows. */
  promise: string;
  declined: string;
  /** Said between the approval and its result, if it has one. */
  underWay?: string;
}

const WRITE = {
  promise: 'Nothing reaches GitHub until you approve, and then only what is shown here.',
  declined: 'Nothing reached GitHub.',
};

/** Names the text that a card shows but the log does not hold. */
export function bodyOf(action: ApprovalAction): string | undefined {
  if (action.kind === 'pull-request') return action.body;
  return action.kind === 'call' ? action.detail : undefined;
}

export function faceOf(action: ApprovalAction, body: string): Face {
  switch (action.kind) {
    case 'push':
      return {
        ...WRITE,
        title: `Push to ${action.repo}`,
        gist: action.refs.map(({ ref }) => refName(ref)).join(', '),
        passages: pushPassages(action),
        rest: [],
        underWay: 'Landing it now.',
      };
    case 'pull-request':
      return {
        ...WRITE,
        title: `Draft pull request in ${action.repo}`,
        gist: oneLine(action.title),
        passages: pullRequestPassages(action, body),
        rest: restOfBody(body),
        underWay: 'Opening it now.',
      };
    case 'call':
      return callFace(action, body);
    case 'question':
    case 'take-over':
    case 'screen-wait':
      throw new Error(`A ${action.kind} is not shown as an approval`);
  }
}
