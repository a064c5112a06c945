import { shortSha, type ApprovalAction, type ApprovalEvent, type GrantEnd, type Push } from '#contracts';
import { ADJUTANT, because, quoted, untold, type Scene, type Wording } from './scene.js';

const GRANT_ENDS: Record<GrantEnd['why'], string> = {
  revoked: 'it was revoked',
  'task-closed': 'the task closed',
  'changed-hands': 'the task changed hands',
  'member-left': 'a member left',
  'deputy-removed': 'its giver is no longer a deputy',
  'turned-off': 'the workspace turned such approvals off',
};

/** A push may also go to branches that are no business of a task's readers. */
function tipsOf({ refs }: Push): string {
  const own = refs.filter(({ taskId }) => taskId);
  return (own.length ? own : refs).map(({ to }) => (to ? shortSha(to) : "the branch's deletion")).join(', ');
}

function nounOf(action: ApprovalAction | undefined): string {
  switch (action?.kind) {
    case 'push':
      return `the push of ${tipsOf(action)}`;
    case 'pull-request':
      return 'the pull request';
    case 'question':
      return 'the question';
    case 'call':
      return `the ${action.what === 'tool' ? 'tool call' : action.what}`;
    case 'take-over':
    case 'screen-wait':
      return 'the take-over';
    case undefined:
      return 'the card';
  }
}

function askingOf(action: ApprovalAction): string {
  switch (action.kind) {
    case 'push': {
      const rewrite = action.refs.some(({ rewritesHistory }) => rewritesHistory) ? ', rewriting history' : '';
      return `asked to push ${tipsOf(action)} (${action.commitCount} commit${action.commitCount === 1 ? '' : 's'}${rewrite})`;
    }
    case 'pull-request':
      return `asked to open the pull request ${quoted(action.title)}`;
    case 'question':
      return 'asked a question';
    case 'call':
      return `asked for approval: ${quoted(action.title)}`;
    case 'take-over':
      return 'asked for a person to take over its screen';
    case 'screen-wait':
      return 'waited while a person had control of its screen';
  }
}

const cardIn = ({ story, event }: Scene): ReturnType<Scene['story']['card']> => story.card(event.streamId);
const noun = (scene: Scene): string => nounOf(cardIn(scene)?.action);

export const CARD_WORDING: Required<Wording<ApprovalEvent['type']>> = {
  'approval.requested': ({ turn, action }, scene) => [scene.agent(turn.agent.kind, turn.requester), askingOf(action)],

  'approval.answered': ({ verdict, by, grant, underGrant }, scene) => {
    if (underGrant) return [ADJUTANT, `let ${noun(scene)} through under ${scene.name(by)}'s approval for the task`];
    const card = cardIn(scene);
    const person = scene.person(by);
    if (verdict === 'answered') {
      return [person, card?.action.kind === 'question' ? 'answered the question' : 'handed the screen back'];
    }
    const deputy = card && by !== card.turn.requester ? `, as a deputy for ${scene.name(card.turn.requester)}` : '';
    const reach = grant ? ' and later pushes of this task' : '';
    return [person, `${verdict === 'granted' ? 'approved' : 'declined'} ${noun(scene)}${reach}${deputy}`];
  },

  'approval.settled': ({ succeeded, summary }, scene) => {
    const action = cardIn(scene)?.action;
    if (!succeeded) return [ADJUTANT, `could not carry out ${noun(scene)}${because(summary)}`];
    // A pull request is told of as the task takes it up.
    return action?.kind === 'push' ? [ADJUTANT, `pushed ${tipsOf(action)}`] : undefined;
  },

  'approval.grant-ended': ({ why, by }, scene) =>
    why === 'revoked' && by
      ? [scene.person(by), 'revoked the approval for the task']
      : [ADJUTANT, `ended the approval for the task, since ${GRANT_ENDS[why]}`],
  'approval.reminded': (_, scene) => [ADJUTANT, `sent a reminder about ${noun(scene)}`],
  'approval.expired': (_, scene) => [ADJUTANT, `let ${noun(scene)} expire unanswered`],
  'approval.withdrawn': ({ reason }, scene) => [scene.sender, `withdrew ${noun(scene)}${because(reason)}`],
  'approval.deferred': (_, scene) => [ADJUTANT, `held ${noun(scene)} while repo writing was paused`],
  'approval.released': (_, scene) => [ADJUTANT, `released ${noun(scene)}, since repo writing resumed`],
  'approval.parked': untold,
  'approval.closed': untold,
};
