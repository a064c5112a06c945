import type { KnownBlock, ModalView } from '@slack/types';
import type { ApprovalView, GrantEnd, StandingGrant, TaskGrant, WorkspaceView } from '#contracts';
import { button, buttons, context, header, section, type Text } from './blocks.js';
import { escaped, link, mention, oneLine } from './text.js';
import { plain, target, WORKSPACE_ACTIONS, workspaceName } from './workspaces.js';

export const GRANT_ACTIONS = {
  give: 'grant.give',
  revoke: 'grant.revoke',
  revokeListed: 'grant.revoke-listed',
  turnOn: 'grant.turn-on',
  turnOff: 'grant.turn-off',
  nameDeputy: 'deputy.name',
  removeDeputy: 'deputy.remove',
} as const;

export const FOR_TASK = 'Approve for this task';
export const DEPUTY_FIELD = 'person';
const LISTED_GRANTS = 40;

const ALWAYS_ASKS = 'Rewritten history, deletes and sensitive paths still ask.';
const LATER = "the task's draft pull request, and later fast-forward pushes to this branch";
export const OFFER = `*${FOR_TASK}* covers this push, ${LATER}. ${ALWAYS_ASKS} You can revoke it here.`;

export const BEYOND = 'The approval for the whole task does not cover this, so it asks.';

const ENDINGS: Record<GrantEnd['why'], string> = {
  revoked: 'was revoked',
  'task-closed': 'ended with the task',
  'changed-hands': 'ended when the task changed hands',
  'member-left': 'ended when the person behind it left the workspace',
  'deputy-removed': 'ended when its giver stopped being a deputy',
  'turned-off': "ended when the workspace's owner turned such approvals off",
};

/** Under a card that gave a grant, or that one let through. Only the first may mention anyone. */
export function grantBlocks({ id: value, grant: given }: ApprovalView, used?: TaskGrant): KnownBlock[] {
  const grant = given ?? used;
  if (!grant) return [];
  const { ended } = grant;
  if (ended) {
    const by = given && ended.by ? ` by ${mention(ended.by)}` : '';
    return [context(`The approval for the whole task ${ENDINGS[ended.why]}${by}.`)];
  }
  return [
    ...(given ? [context(`This also covers ${LATER}. ${ALWAYS_ASKS}`)] : []),
    buttons(button('Revoke for this task', GRANT_ACTIONS.revoke, { value })),
  ];
}

export function reminder({ turn, action }: ApprovalView, asker: string, url?: string): Text {
  const need = action.kind === 'question' ? 'your answer' : action.kind === 'take-over' ? 'you' : 'your approval';
  const where = url ? link(url, 'Go to the card') : 'The card is in my Home tab, under Needs you.';
  const text = `:bell: ${mention(turn.requester)}, ${escaped(oneLine(asker), 200)} is still waiting for ${need}. ${where}`;
  return { text, blocks: [section(text)] };
}

export function deputyReminder({ turn }: ApprovalView, row: KnownBlock[]): Text {
  const text = `:bell: ${mention(turn.requester)} has not answered this card. As a deputy, you may.`;
  return { text, blocks: [section(text), ...row] };
}

type Modal = ModalView & { blocks: KnownBlock[] };

const row = (words: string, accessory?: ReturnType<typeof button>): KnownBlock =>
  ({ ...section(words), ...(accessory && { accessory }) }) as KnownBlock;

export function approvalSettingsModal(user: string, workspace: WorkspaceView, grants: StandingGrant[]): Modal {
  const { id, owner, grantsOff, deputies = [] } = workspace;
  const forOwner = (label: string, action: string, item?: string): ReturnType<typeof button> | undefined =>
    user === owner ? button(label, action, target(id, item)) : undefined;
  const unlisted = grants.length - LISTED_GRANTS;
  return {
    type: 'modal',
    callback_id: WORKSPACE_ACTIONS.approvals,
    title: plain('Approvals'),
    close: plain('Close'),
    blocks: [
      section(workspaceName(workspace)),
      header(FOR_TASK),
      grantsOff
        ? row('*Off.* Every push and pull request asks.', forOwner('Turn on', GRANT_ACTIONS.turnOn))
        : row(
            "*On.* One approval can cover a task's pull request and later pushes. Turning it off ends all that stand.",
            forOwner('Turn off', GRANT_ACTIONS.turnOff),
          ),
      ...grants
        .slice(0, LISTED_GRANTS)
        .map((grant) =>
          row(
            `Task #${grant.number} in ${escaped(grant.repo, 200)}  ·  approved by ${mention(grant.by)}`,
            button('Revoke', GRANT_ACTIONS.revokeListed, target(id, grant.id)),
          ),
        ),
      ...(unlisted > 0 ? [context(`and ${unlisted} older`)] : []),
      header('Deputies'),
      row(
        "A deputy may answer any member's push and pull request cards in this workspace's projects, for repos that they can push to.",
        forOwner('Name a deputy', GRANT_ACTIONS.nameDeputy),
      ),
      ...deputies.map((deputy) => row(mention(deputy), forOwner('Remove', GRANT_ACTIONS.removeDeputy, deputy))),
      ...(deputies.length ? [] : [context('There are none.')]),
      ...(user === owner ? [] : [context(`Only ${mention(owner)} can change these.`)]),
    ],
  };
}

export const deputyModal = (workspace: WorkspaceView): Modal => ({
  type: 'modal',
  callback_id: GRANT_ACTIONS.nameDeputy,
  private_metadata: workspace.id,
  title: plain('Name a deputy'),
  submit: plain('Name'),
  close: plain('Cancel'),
  blocks: [
    {
      type: 'input',
      block_id: DEPUTY_FIELD,
      label: plain('Member'),
      hint: plain('They find the cards in App Home, under Needs you.'),
      element: { type: 'users_select', action_id: DEPUTY_FIELD, placeholder: plain('Pick someone') },
    },
  ],
});
