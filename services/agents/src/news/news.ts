import { HandOverNews, idFrom, LeaveNews, TakeNews, textOwnerOf, type NewsEvent, type Turn } from '#contracts';
import { handler, handlersFor, type Context, type Decider } from '#eventing';

interface News {
  unread: string[];
  /** Kept, since a turn's brief may be made more than once. */
  handedOver?: { turnId: string; texts: string[] };
}

const NO_NEWS: News = { unread: [] };

export const news: Decider<News, LeaveNews | HandOverNews, NewsEvent> = {
  name: 'news',

  decide({ unread } = NO_NEWS, { type, data }) {
    if (type === 'news.leave') return [{ type: 'news.left', data }];
    return unread.length ? [{ type: 'news.handed-over', data }] : [];
  },

  evolve: (state = NO_NEWS, { type, data }) =>
    type === 'news.left'
      ? { ...state, unread: [...state.unread, data.text] }
      : { unread: [], handedOver: { turnId: data.turnId, texts: state.unread } },
};

/** For the next turn of the conversation that `turn` is in. */
export async function leaveNews(turn: Turn, id: string, words: string, { store, texts }: Context): Promise<void> {
  const text = await texts.put(textOwnerOf(turn.agent), idFrom('news', id), words);
  await store.run(news, new LeaveNews(turn.conversationId, { text }, id));
}

const takeNews = handler(TakeNews, async ({ data: { turn } }, { store }) => {
  const { id: turnId, conversationId } = turn;
  await store.run(news, new HandOverNews(conversationId, { turnId }, idFrom('hand-over', turnId)));
  const { handedOver } = (await store.load(news, conversationId)) ?? NO_NEWS;
  return handedOver?.turnId === turnId ? handedOver.texts : [];
});

export const newsHandlers = [takeNews, ...handlersFor(news, [LeaveNews])];
