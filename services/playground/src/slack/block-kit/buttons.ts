import type { Block } from './blocks.js';
import type { ActionElement, Button } from './elements.js';

export function controlsOf(block: Block): ActionElement[] {
  switch (block.type) {
    case 'actions':
      return block.elements;
    case 'section':
      return block.accessory && block.accessory.type !== 'image' ? [block.accessory] : [];
    case 'card':
      return block.actions ?? [];
    default:
      return [];
  }
}

export type PlacedButton = Button & { block_id: string };

export const buttonsOf = (blocks: Block[] = []): PlacedButton[] =>
  blocks
    .flatMap((block): Block[] => (block.type === 'carousel' ? block.elements : [block]))
    .flatMap((block) =>
      controlsOf(block).flatMap((control) =>
        control.type === 'button' ? [{ ...control, block_id: block.block_id }] : [],
      ),
    );
