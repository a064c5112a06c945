import type { VNode } from 'preact';
import type { PlainText, TextObject } from '../../slack/block-kit/elements.js';
import { el } from '../el.js';
import { withEmoji } from '../text/emoji.js';
import { mrkdwn } from '../text/mrkdwn.js';

export const plain = ({ text, emoji = true }: PlainText): string => (emoji ? withEmoji(text) : text);

export const textObject = (object: TextObject): VNode =>
  object.type === 'mrkdwn' ? mrkdwn(object.text) : el('div.text', plain(object));
