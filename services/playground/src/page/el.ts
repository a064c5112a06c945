import { h, isValidElement, type ComponentChildren, type VNode } from 'preact';

type Attributes = Record<string, unknown>;

const areAttributes = (value: unknown): value is Attributes =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isValidElement(value);

/** `el('p.note', { title }, 'text')`, with the attributes optional. A string child is always text, never markup. */
export function el(selector: string, first?: Attributes | ComponentChildren, ...rest: ComponentChildren[]): VNode {
  const [tag = 'div', ...classes] = selector.split('.');
  const [attributes, children] = areAttributes(first) ? [first, rest] : [{} as Attributes, [first, ...rest]];
  const names = [...classes, attributes.class].filter(Boolean).join(' ');
  return h(tag, { ...attributes, class: names || undefined }, ...children) as VNode;
}

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
