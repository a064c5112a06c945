import type { ComponentChildren, VNode } from 'preact';
import type { RichInline, RichText } from '../../slack/block-kit/rich-text.js';
import { el } from '../el.js';
import { withEmoji } from '../text/emoji.js';
import { link, mention } from '../text/references.js';

const STYLES = { code: 'code', bold: 'strong', italic: 'em', strike: 's', underline: 'u' } as const;
const PARTS = { rich_text_section: 'div', rich_text_quote: 'blockquote', rich_text_preformatted: 'pre' };

function content(element: RichInline): ComponentChildren {
  switch (element.type) {
    case 'text':
      return element.text;
    case 'link':
      return link(element.url, element.text ?? element.url);
    case 'user':
      return mention(`@${element.user_id}`);
    case 'channel':
      return mention(`#${element.channel_id}`);
    case 'broadcast':
      return mention(`!${element.range}`);
    case 'emoji':
      return withEmoji(`:${element.name}:`);
  }
}

const styled = (element: RichInline): ComponentChildren =>
  Object.entries(STYLES).reduce(
    (inner, [style, tag]) => (element.style?.[style as keyof typeof STYLES] ? el(tag, inner) : inner),
    content(element),
  );

export const richText = ({ elements }: RichText): VNode =>
  el(
    'div.text',
    elements.map((part) =>
      part.type === 'rich_text_list'
        ? el(
            part.style === 'ordered' ? 'ol' : 'ul',
            part.elements.map((item) => el('li', item.elements.map(styled))),
          )
        : el(PARTS[part.type], part.elements.map(styled)),
    ),
  );
