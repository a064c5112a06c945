import { FindProject, FindWorkspace, idFrom, ProposalText } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { proposalCard } from '../cards/proposal.js';
import { Redraws } from '../home/redraws.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';

async function showProposal(
  { streamId: projectId, data }: Recorded<'config.proposed' | 'config.proposal-closed'>,
  { get, texts }: Context,
): Promise<void> {
  const id = idFrom('proposal-card', data.proposalId);
  const [posted, stored] = await Promise.all([get(Outbox).find(id), texts.find(data.text)]);
  if (!posted && !stored) return;
  const words = stored ? ProposalText.parse(JSON.parse(stored)) : undefined;
  const to = posted?.to ?? (await get(TaskCards).approverOf(data.turn));
  await get(Outbox).show(id, to, proposalCard({ ...data, projectId, words }));
}

export const showConfigChanges = reactor('show-config-changes', {
  'config.proposed': showProposal,
  'config.proposal-closed': showProposal,
  'config.file-read': async ({ streamId: id }, { send, get }) => {
    const project = await send(new FindProject({ id }));
    const workspace = project && (await send(new FindWorkspace({ id: project.workspaceId })));
    for (const member of workspace?.members ?? []) get(Redraws).request(member);
  },
});
