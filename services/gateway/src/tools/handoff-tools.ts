import { z } from 'zod';
import {
  Acceptance,
  fenceUntrusted,
  FindHandoff,
  Id,
  idFrom,
  isPrivate,
  ListHandoffs,
  ListProjects,
  LongText,
  MakeHandoff,
  MessageHandoff,
  messagesIn,
  Refusal,
  STAGE_LABELS,
  Title,
  type HandoffView,
} from '#contracts';
import { Transcripts } from '#eventing';
import { clip } from '#platform';
import { fileNames, filesToHandOver } from '../files/task-files.js';
import { taskReport } from './task-report.js';
import { agentOf, threadOf, tool, type Caller } from './tool.js';

const handoffId = Id.describe('The id that send_to_project or handoff_status gave.');

/** Twenty of them must fit one result. */
const MAX_REPLY = 1000;

async function lastReplyOn({ projectId, task }: HandoffView, { get }: Caller): Promise<string | undefined> {
  for (const id of task.lastSteps?.toReversed() ?? []) {
    const reply = messagesIn(await get(Transcripts).read({ id, agent: { kind: 'coordinator', projectId } })).at(-1);
    if (reply) return fenceUntrusted("the coordinator's reply", clip(reply, MAX_REPLY));
  }
  return undefined;
}

const reportOf = async ({ id, task }: HandoffView, caller: Pick<Caller, 'send'>): Promise<object> => ({
  handoff: id,
  repo: task.repo,
  stage: STAGE_LABELS[task.stage],
  ...(await taskReport(task, caller)),
});

/** Only this bot's, in projects that its owner is still part of. A channel sees only those that were made in it. */
async function ownHandoffs(id: string | undefined, { turn, send }: Caller): Promise<HandoffView[]> {
  const { botId } = agentOf(turn, 'bot');
  const projects = await send(new ListProjects({ personId: turn.requester }));
  const found = id ? [await send(new FindHandoff({ id }))] : await send(new ListHandoffs({ botId }));
  const made = found
    .filter((handoff) => handoff !== undefined)
    .filter(({ origin }) => origin.kind === 'bot' && origin.botId === botId)
    .filter(
      ({ origin }) => isPrivate(turn) || (origin.kind === 'bot' && origin.thread?.channel === threadOf(turn)?.channel),
    );
  const deleted = id && made[0]?.task.deletedProject;
  if (deleted) throw new Refusal('project-deleted', `The project ${deleted} was deleted, and this handoff with it.`);
  const own = made.filter(({ projectId }) => projects.some((project) => project.id === projectId));
  if (id && !own.length) throw new Refusal('unknown-handoff', `You have no handoff ${id}. handoff_status lists yours.`);
  return own;
}

const listProjects = tool({
  name: 'list_projects',
  readOnly: true,
  description: 'List the projects that you can hand work to. A person adds one by sending `project add owner/repo`.',
  input: z.object({}),
  async run(_input, { turn, send }) {
    const projects = await send(new ListProjects({ personId: turn.requester }));
    return { projects: projects.map(({ id, name, repo }) => ({ id, name, repo })) };
  },
});

const sendToProject = tool({
  name: 'send_to_project',
  description:
    'Hand work to a project. Its coordinator has it built and verified, and a card in this thread follows it. ' +
    'The project sees nothing of this conversation, so the request must stand alone.',
  input: z.object({
    project: z.string().trim().min(1).describe("The project's name or id, from list_projects."),
    title: Title.describe('A few words.'),
    request: LongText.describe('What is wanted, with all the context needed.'),
    acceptance: Acceptance.describe('The acceptance condition: how anyone can tell that it is done.'),
    files: fileNames,
  }),
  async run({ project, files: names, ...terms }, caller) {
    const { turn, callId, send } = caller;
    const projects = await send(new ListProjects({ personId: turn.requester }));
    const [match, rival] = projects.filter(({ id, name, repo }) =>
      [id, name, repo].some((word) => word.toLowerCase() === project.toLowerCase()),
    );
    if (!match) {
      const names = projects.map(({ name }) => name).join(', ') || 'none';
      throw new Refusal('unknown-project', `There is no project called ${project}. The projects are: ${names}.`);
    }
    if (rival) throw new Refusal('ambiguous-project', `More than one project is called ${project}. Give its id.`);
    const origin = { kind: 'bot', botId: agentOf(turn, 'bot').botId, thread: threadOf(turn) } as const;
    const files = await filesToHandOver(match.id, names, caller);
    const handoff = { ...terms, files, handoffId: idFrom('handoff', callId), projectId: match.id, origin };
    return reportOf(await send(new MakeHandoff({ ...handoff, requester: turn.requester })), { send });
  },
});

const messageProject = tool({
  name: 'message_project',
  description: "Send a follow-up, or the answer to the project's question, to a handoff that is still open.",
  input: z.object({
    handoff: handoffId,
    message: LongText,
    question: z.string().optional().describe('While the project asks one: that question, word for word.'),
    files: fileNames,
  }),
  async run({ handoff, files: names, ...words }, caller) {
    const [found] = await ownHandoffs(handoff, caller);
    const files = found && (await filesToHandOver(found.projectId, names, caller));
    const message = { ...words, files, handoffId: handoff, messageId: caller.callId, by: caller.turn.requester };
    const { task } = await caller.send(new MessageHandoff(message));
    return `The coordinator has your message about task #${task.number}.`;
  },
});

const handoffStatus = tool({
  name: 'handoff_status',
  readOnly: true,
  description:
    'See where your handoffs stand: status, any question, the jobs, the pull request, the verdict and the last reply. ' +
    'In a channel you see only those made there: the rest take a direct message.',
  input: z.object({ handoff: handoffId.optional().describe('Leave it out for your newest twenty.') }),
  run: async ({ handoff }, caller) => ({
    handoffs: await Promise.all(
      (await ownHandoffs(handoff, caller)).map(async (one) => ({
        ...(await reportOf(one, caller)),
        lastReply: await lastReplyOn(one, caller),
      })),
    ),
  }),
});

export const handoffTools = [listProjects, sendToProject, messageProject, handoffStatus];
