import { FindPerson, idFrom, KeepMessage, OpenLobby, Refusal, ReleaseMessage, type ReceivedMessage } from '#contracts';
import { reactor, type Context } from '#eventing';
import { requestSignIn } from '../sign-in/request-sign-in.js';
import { deliver } from './deliver.js';
import { isStale, lobby } from './lobby.js';
import { tellAuthor } from './tell-author.js';

const KEPT = 'I have kept your message, and will start on it once you sign in with the card in our direct messages.';
const TOO_OLD =
  'A message of yours here waited over a day for you to sign in, so I have not acted on it. Send it again if you still want it.';

const idOf = ({ thread, ts }: ReceivedMessage): string => idFrom(thread.channel, ts);

export const keptFor = async (person: string, { store }: Context): Promise<ReceivedMessage[]> =>
  (await store.load(lobby, person))?.kept ?? [];

const isKept = async ({ author, text }: ReceivedMessage, context: Context): Promise<boolean> =>
  (await keptFor(author, context)).some((message) => message.text === text);

/** The lobby takes its own copy of the words, since the inbox deletes what it has passed on. */
export async function keep(message: ReceivedMessage, context: Context): Promise<void> {
  const { send, store, texts } = context;
  const signedIn = Boolean((await send(new FindPerson({ id: message.author })))?.github);
  const copy = { ...message, text: await texts.put('lobby', idOf(message), await texts.read(message.text)) };
  try {
    await store.run(lobby, new KeepMessage(message.author, { message: copy, signedIn }, idOf(message)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await requestSignIn(message.author, { attemptId: idOf(message) }, context);
    await tellAuthor(message, 'refusal', error.message, context);
  }
  if (!(await isKept(copy, context))) await texts.delete(copy.text);
}

/** Passes on what is kept, oldest first, until one has to wait. */
async function release(person: string, context: Context): Promise<void> {
  for (const message of await keptFor(person, context)) {
    if (isStale(message, Date.now() / 1000)) await tellAuthor(message, 'too-old', TOO_OLD, context);
    else if ((await deliver(message, context)) === 'waits') return;
    await context.store.run(lobby, new ReleaseMessage(person, message, `release-${idOf(message)}`));
  }
}

/** Only a lobby's own events release from it, so one person's messages never overtake each other. */
export const runKeptMessages = reactor('run-kept-messages', {
  'person.signed-in': async ({ streamId }, { store }) => void (await store.run(lobby, new OpenLobby(streamId, {}))),
  'lobby.opened': ({ streamId }, context) => release(streamId, context),
  'lobby.message-kept': async ({ streamId, data }, context) => {
    await release(streamId, context);
    if (!(await isKept(data, context))) return;
    await requestSignIn(streamId, { attemptId: idOf(data) }, context);
    await tellAuthor(data, 'kept', KEPT, context);
  },
  'lobby.message-released': ({ data }, { texts }) => texts.delete(data.text),
});
