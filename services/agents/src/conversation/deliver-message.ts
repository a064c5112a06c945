import {
  AddTaskFiles,
  attachmentListOf,
  botComputer,
  coordinatorComputer,
  DeliverMessage,
  FindDeletedProject,
  FindPerson,
  FindPlan,
  FindProject,
  FindTask,
  heardId,
  idFrom,
  isFinal,
  OpenConversation,
  queueTurn,
  Refusal,
  TakeFiles,
  textOwnerOf,
  type Conversation,
  type PersonView,
  type TaskView,
} from '#contracts';
import { handler, type Context } from '#eventing';
import {
  addressingOf,
  botForNewThread,
  passedToHandoff,
  requireNoOtherNamed,
  type Addressing,
} from '../bot/addressing.js';
import { conversation, conversationIn } from './conversation.js';

type Delivery = DeliverMessage['data'];

export const deliverMessage = handler(DeliverMessage, async ({ data }, context) => {
  const { send, store, texts } = context;
  const author = await send(new FindPerson({ id: data.author }));
  if (!author?.github) {
    throw new Refusal('not-signed-in', 'You are not signed in to Adjutant, so I have not acted on your message.');
  }

  const conversationId = conversationIn(data.thread);
  const addressing = await addressingOf(author.id, data.text, context);
  const known = await store.load(conversation, conversationId);
  const proposed = known ?? (await newConversation(data, addressing, context));
  await checkMaySpeak(author, proposed, context);
  if (!known) await store.run(conversation, new OpenConversation(conversationId, proposed));
  // Someone else's message may have opened the thread first.
  const opened = known ?? (await store.load(conversation, conversationId)) ?? proposed;
  if (opened.owner !== proposed.owner) await checkMaySpeak(author, opened, context);
  await requireNoOtherNamed(opened, addressing, context);

  const { agent, computerId } = opened;
  const id = idFrom('message', data.thread.channel, data.ts);
  const { files } = data;
  const handedOver = await passedToHandoff(opened, { ...data, id, text: addressing.text }, context);
  if (handedOver) {
    await takeFiles(data, `${handedOver.projectId}.${id}`, handedOver, context);
    return {};
  }
  // Some providers refuse an empty message.
  const text = addressing.text || `(only ${files ? 'files' : 'a mention of you'}, with no words)`;
  const prompt = await texts.put(textOwnerOf(agent), id, agent.kind === 'bot' ? text : `${author.name} wrote: ${text}`);
  if (data.heard) await texts.put(textOwnerOf(agent), heardId(id), data.heard);
  // A bot decides for itself what it passes on.
  const task = files && agent.kind === 'coordinator' ? await send(new FindTask({ thread: data.thread })) : undefined;
  await takeFiles(data, prompt, task?.projectId === textOwnerOf(agent) ? task : undefined, context);
  await send(
    queueTurn(
      {
        id,
        conversationId,
        agent,
        computerId,
        requester: author.id,
        prompt,
        audience: { kind: 'thread', ...data.thread },
        messageTs: data.ts,
      },
      { maySteer: !files },
    ),
  );
  return {};
});

async function takeFiles(
  message: Delivery,
  prompt: string,
  task: TaskView | undefined,
  { send }: Context,
): Promise<void> {
  const { files } = message;
  if (!files) return;
  await send(new TakeFiles({ ...message, files, prompt }));
  if (task && !isFinal(task.status)) await send(new AddTaskFiles(task.id, { lists: [attachmentListOf(prompt).ref] }));
}

/** A thread that a task's or a plan's card began is with its project's coordinator, wherever it is. */
async function projectFor(
  { thread, ts, direct }: Delivery,
  { named }: Addressing,
  { send }: Context,
): Promise<string | undefined> {
  const task = await send(new FindTask({ thread }));
  if (task?.cardThread) return task.projectId;
  const plan = ts === thread.ts ? undefined : await send(new FindPlan({ thread }));
  if (plan) return plan.projectId;
  return direct || named ? undefined : (await send(new FindProject({ channel: thread.channel })))?.id;
}

async function newConversation(message: Delivery, addressing: Addressing, context: Context): Promise<Conversation> {
  const { thread, direct, author } = message;
  const projectId = await projectFor(message, addressing, context);
  if (projectId) {
    return { agent: { kind: 'coordinator', projectId }, owner: author, computerId: coordinatorComputer(projectId) };
  }
  const botId = botForNewThread(addressing).id;
  // A thread that others read must not reach the files on the owner's computer.
  const computerId = direct ? botComputer(botId) : `thread-${conversationIn(thread)}`;
  return { agent: { kind: 'bot', botId }, owner: author, computerId };
}

async function checkMaySpeak(author: PersonView, { agent, owner }: Conversation, { send }: Context): Promise<void> {
  if (agent.kind === 'bot') {
    if (owner === author.id) return;
    throw new Refusal('not-the-owner', "This thread is with someone else's bot. Mention me in a new one for yours.");
  }
  const project = await send(new FindProject({ id: agent.projectId }));
  if (!project && (await send(new FindDeletedProject({ id: agent.projectId })))) {
    throw new Refusal(
      'project-deleted',
      "This thread's project was deleted, so nobody answers here. Mention me in a new thread.",
    );
  }
  if (!project || !author.workspaceIds.includes(project.workspaceId)) {
    throw new Refusal('not-a-member', "Only members of this channel's project can give it work.");
  }
}
