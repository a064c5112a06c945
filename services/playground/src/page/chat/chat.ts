import { h, type ComponentChildren, type VNode } from 'preact';
import type { ShownMessage } from '../../slack/message.js';
import { Composer } from '../composer.js';
import { act } from '../control.js';
import { counted, el } from '../el.js';
import { chatLink } from '../route.js';
import { awaitsAnswer, useScene, type Scene } from '../scene.js';
import { toWire } from '../text/wire.js';
import { upload } from './files.js';
import { Message } from './message.js';
import { Scroller } from './scroller.js';
import { FIRST_MESSAGE, suggestion, welcome } from './welcome.js';

async function say(
  scene: Scene,
  channel: string,
  typed: string,
  attached: File[],
  thread_ts?: string,
): Promise<unknown> {
  const { app, user, people, channels, directChannel } = scene;
  const names = [app.user, ...people.map(({ id }) => id)];
  const rooms = channels.filter(({ user }) => !user).map(({ id }) => id);
  const text = toWire(typed, names, rooms);
  const files = await upload(user, attached);
  const sent = files && (await act<{ ts: string }>('/slack/messages', { user, channel, text, thread_ts, files }));
  // The app answers in a thread, so that is where the person should be looking.
  const expectsAnswer = channel === directChannel || text.includes(`<@${app.user}>`);
  if (sent && !thread_ts && expectsAnswer) location.hash = chatLink(channel, sent.ts);
  return sent;
}

function threadLink({ channel, ts, ephemeral_to }: ShownMessage, all: ShownMessage[]): ComponentChildren {
  if (ephemeral_to) return null;
  const replies = all.filter(({ thread_ts }) => thread_ts === ts);
  return el(
    'a.replies',
    { href: chatLink(channel, ts), class: !replies.length && 'none' },
    replies.length ? counted(replies.length, 'reply', 'replies') : 'Reply',
    replies.some(awaitsAnswer) && el('span.badge.attention', 'Needs an answer'),
  );
}

const lastSentBy = (user: string, messages: ShownMessage[]): string | undefined =>
  messages.findLast((message) => message.user === user)?.ts;

function Channel({ channel }: { channel: string }): VNode {
  const scene = useScene();
  const { app, user, directChannel } = scene;
  const isDirect = channel === directChannel;
  const name = isDirect ? app.name : `#${channel}`;
  const all = scene.messages.filter((message) => message.channel === channel);
  const send = (text: string, files: File[] = []): Promise<unknown> => say(scene, channel, text, files);
  const about = isDirect ? 'Direct messages with your own bot' : `Mention @${app.user} to ask it something`;
  const roots = all.filter(({ thread_ts }) => !thread_ts);
  const messages = roots.map((message) => h(Message, { key: message.ts, message }, threadLink(message, all)));
  return el(
    'section.pane.channel',
    { 'aria-label': 'Channel' },
    el('header', el('h1', name), el('span.muted', about)),
    all.length
      ? h(Scroller, { key: channel, lastSent: lastSentBy(user, roots) }, messages)
      : el('div.scroller.centred', isDirect ? welcome(send) : el('p.empty', `No messages in ${name} yet.`)),
    isDirect && all.length > 0 && !all.some(({ text }) => text === FIRST_MESSAGE) && suggestion(send),
    h(Composer, {
      draft: `${user} ${channel}`,
      label: `Message ${name}`,
      placeholder: `Message ${name}`,
      action: 'Send',
      enterSends: true,
      takesFiles: true,
      send,
    }),
  );
}

function Thread({ channel, thread }: { channel: string; thread: string }): VNode {
  const scene = useScene();
  const { app, user, sessions } = scene;
  const messages = scene.messages.filter((one) => one.channel === channel && (one.thread_ts ?? one.ts) === thread);
  const session = sessions.find(({ thread_ts }) => thread_ts === thread);
  const stop = (): unknown => act('/slack/stops', { user, channel, thread_ts: thread });
  return el(
    'section.pane.thread',
    { 'aria-label': 'Thread' },
    el(
      'header',
      el('h2', 'Thread'),
      el('span.muted', session?.title),
      el('a.icon', { href: chatLink(channel), 'aria-label': 'Close thread' }, '✕'),
    ),
    h(
      Scroller,
      { key: thread, lastSent: lastSentBy(user, messages) },
      messages.map((message) => h(Message, { key: message.ts, message })),
    ),
    session?.status === 'processing' &&
      el(
        'p.working',
        el('span.typing', { 'aria-hidden': true }, '•••'),
        `${session.username ?? app.name} is working`,
        el('button.button', { onClick: stop }, 'Stop'),
      ),
    h(Composer, {
      draft: `${user} ${channel} ${thread}`,
      label: 'Reply in thread',
      placeholder: 'Reply…',
      action: 'Reply',
      enterSends: true,
      takesFiles: true,
      send: (text, files) => say(scene, channel, text, files, thread),
    }),
  );
}

export const Chat = ({ channel, thread }: { channel: string; thread?: string }): VNode =>
  el('div.chat', { class: thread && 'threaded' }, h(Channel, { channel }), thread && h(Thread, { channel, thread }));
