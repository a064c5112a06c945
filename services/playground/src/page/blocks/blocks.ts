import { h, type ComponentChildren, type VNode } from 'preact';
import type { Block, BlockOf, TaskCard } from '../../slack/block-kit/blocks.js';
import type { ActionElement, Image } from '../../slack/block-kit/elements.js';
import { el } from '../el.js';
import { slackMarkdown } from '../text/markdown.js';
import { BlockButton, type Click } from './button.js';
import { input } from './input.js';
import { richText } from './rich-text.js';
import { plain, textObject } from './text-object.js';

interface Surface {
  click: Click;
  /** By block id. */
  errors?: Record<string, string>;
}

const TASK_SIGNS = { pending: '○', in_progress: '◐', complete: '✓', error: '✕' };

const sourceOf = ({ image_url, slack_file }: Image): string => image_url ?? `/control/slack/files/${slack_file?.id}`;

const image = (element: Image): VNode => el('img', { src: sourceOf(element), alt: element.alt_text });

const unsupported = (type: string): VNode => el('span.muted', `(${type.replaceAll('_', ' ')}: works only in Slack)`);

const control = (element: ActionElement, { block_id }: Block, { click }: Surface): ComponentChildren =>
  element.type === 'button' ? h(BlockButton, { button: element, block_id, click }) : unsupported(element.type);

const actions = (elements: ActionElement[], block: Block, surface: Surface): VNode =>
  el(
    'div.actions',
    elements.map((element) => control(element, block, surface)),
  );

function section(block: BlockOf<'section'>, surface: Surface): VNode {
  const { text, fields, accessory } = block;
  return el(
    'div.section',
    el('div', text && textObject(text), fields && el('div.fields', fields.map(textObject))),
    accessory && (accessory.type === 'image' ? image(accessory) : control(accessory, block, surface)),
  );
}

const task = ({ status, title, details, output }: TaskCard): VNode =>
  el(
    'div.task',
    { class: status },
    el('span.sign', { role: 'img', 'aria-label': status.replace('_', ' ') }, TASK_SIGNS[status]),
    el('div', title, el('div.muted', details && richText(details), output && richText(output))),
  );

const card = (block: BlockOf<'card'>, surface: Surface): VNode =>
  el(
    'div.box',
    block.hero_image && image(block.hero_image),
    block.title && el('strong', textObject(block.title)),
    block.subtitle && el('div.muted', textObject(block.subtitle)),
    block.body && textObject(block.body),
    block.actions && actions(block.actions, block, surface),
  );

function table({ rows }: BlockOf<'table'>): VNode {
  const cells = rows.map((row) => row.map((cell) => el('td', cell.type === 'raw_text' ? cell.text : richText(cell))));
  return el(
    'table',
    el(
      'tbody',
      cells.map((row) => el('tr', row)),
    ),
  );
}

function draw(block: Block, surface: Surface): VNode {
  switch (block.type) {
    case 'section':
      return section(block, surface);
    case 'header':
      return el('h3', plain(block.text));
    case 'divider':
      return el('hr');
    case 'markdown':
      return slackMarkdown(block.text);
    case 'rich_text':
      return richText(block);
    case 'actions':
      return actions(block.elements, block, surface);
    case 'context':
      return el(
        'div.context',
        block.elements.map((element) => (element.type === 'image' ? image(element) : textObject(element))),
      );
    case 'image':
      return el(
        'figure',
        block.title && el('figcaption.muted', plain(block.title)),
        block.slack_file
          ? el('a', { href: sourceOf(block), title: 'Download at full size' }, image(block))
          : image(block),
      );
    case 'input':
      return input(block, surface.errors?.[block.block_id]);
    case 'task_card':
      return el('div.box', task(block));
    case 'plan':
      return el('div.box', block.title && el('strong', block.title), block.tasks?.map(task));
    case 'card':
      return card(block, surface);
    case 'carousel':
      return el(
        'div.blocks',
        block.elements.map((one) => card(one, surface)),
      );
    case 'table':
      return table(block);
    case 'context_actions':
      return unsupported('feedback_buttons');
  }
}

// Not keyed by block id, which changes at each edit: that would replace the buttons and lose the focus.
export const blocks = (list: Block[], surface: Surface): VNode =>
  el(
    'div.blocks',
    list.map((block) => draw(block, surface)),
  );
