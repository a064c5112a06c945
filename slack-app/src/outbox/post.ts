import type { Post, PostEvent, RecordPost, RecordRemoval, WantPost } from '#contracts';
import type { Decider } from '#eventing';

/** Until it is made, a post may be wanted again: somewhere else, or without streaming. */
export const post: Decider<Post, WantPost | RecordPost | RecordRemoval, PostEvent> = {
  name: 'post',

  decide(state, { type, data }) {
    switch (type) {
      case 'post.want': {
        const unchanged = state?.to.channel === data.to.channel && state.streamed === data.streamed;
        return state?.ts || unchanged ? [] : [{ type: 'post.wanted', data }];
      }
      case 'post.record':
        return state && !state.ts ? [{ type: 'post.made', data }] : [];
      case 'post.record-removal':
        return state && !state.removed ? [{ type: 'post.removed', data }] : [];
    }
  },

  evolve(state, { type, data }) {
    switch (type) {
      case 'post.wanted':
        return { ...data, at: state?.at ?? data.at };
      case 'post.made':
        return state && { ...state, ts: data.ts };
      case 'post.removed':
        return state && { ...state, removed: true };
    }
  },
};
