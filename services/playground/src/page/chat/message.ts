import type { ComponentChildren, VNode } from 'preact';
import type { ShownMessage } from '../../slack/message.js';
import { appIcon, avatar, pictureAvatar } from '../avatar.js';
import { blocks } from '../blocks/blocks.js';
import { act } from '../control.js';
import { el } from '../el.js';
import { awaitsAnswer, nameOf, useScene } from '../scene.js';
import { withEmoji } from '../text/emoji.js';
import { mrkdwn } from '../text/mrkdwn.js';
import { fileList } from './files.js';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

function attachment({ title, text, fallback }: Record<string, unknown>): VNode {
  const lines = [title, text ?? fallback].filter((line) => typeof line === 'string');
  return el('blockquote', lines.map(mrkdwn));
}

function faceOf({ bot_id, icon_emoji, icon_url }: ShownMessage, name: string): VNode {
  if (icon_url) return pictureAvatar(name, icon_url);
  return bot_id && !icon_emoji ? appIcon() : avatar(name, icon_emoji);
}

export function Message({ message, children }: { message: ShownMessage; children?: ComponentChildren }): VNode {
  const scene = useScene();
  const { channel, ts, bot_id, username, streaming, reactions, ephemeral_to } = message;
  const name = username ?? nameOf(scene, message.user);
  const click = (choice: object): Promise<unknown> =>
    act('/slack/clicks', { user: scene.user, channel, ts, ...choice });
  return el(
    'article.message',
    {
      'aria-label': `Message from ${name}`,
      'aria-busy': streaming,
      class: (ephemeral_to && 'ephemeral') ?? (awaitsAnswer(message) && 'waiting'),
    },
    faceOf(message, name),
    el(
      'div.body',
      el(
        'header',
        el('strong', name),
        bot_id && el('span.tag', 'App'),
        el('time', clock.format(Number(ts) * 1000)),
        ephemeral_to && el('span.muted', 'Only visible to you'),
        message.edited && !bot_id && el('span.muted', 'edited'),
      ),
      message.blocks?.length ? blocks(message.blocks, { click }) : mrkdwn(message.text),
      message.attachments?.map(attachment),
      message.files && fileList(message.files),
      streaming && el('span.typing', { role: 'img', 'aria-label': 'Still writing' }, '•••'),
      reactions &&
        el(
          'div.reactions',
          reactions.map(({ name, count }) => el('span', { title: `:${name}:` }, `${withEmoji(`:${name}:`)} ${count}`)),
        ),
      children,
    ),
  );
}
