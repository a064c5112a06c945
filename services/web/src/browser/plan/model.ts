import type { Activity, News, Opened, Preview, ShownLayout, ShownNode, ShownPlan } from '../../plans/messages.js';

export interface Model {
  plan?: ShownPlan;
  layout?: ShownLayout;
  /** It comes just before the plan that it is of, and is not drawn without it. */
  nextLayout?: ShownLayout;
  place?: string;
  opened?: Opened;
  preview?: Preview;
  activity?: Activity;
}

export function heard(model: Model, news: Exclude<News, { type: 'problem' | 'taken' }>): Model {
  switch (news.type) {
    case 'layout': {
      const keys = model.plan?.nodes.map(({ key }) => key).join();
      const fits = keys === news.layout.nodes.map(({ id }) => id).join();
      return { ...model, nextLayout: news.layout, ...(fits && { layout: news.layout }) };
    }
    case 'plan':
      return { ...model, plan: news.plan, layout: model.nextLayout };
    case 'opened':
      return { ...model, place: news.place, opened: news.opened };
    case 'preview':
      return { ...model, preview: news.preview };
    case 'activity':
      return { ...model, activity: news.activity };
  }
}

export function matching(nodes: ShownNode[], query: string): ShownNode[] {
  const words = query.toLowerCase().split(/\s+/);
  return nodes.filter(({ id, title, label, checkpoint }) => {
    const text = `${title} ${id} ${label} ${checkpoint ? 'checkpoint' : ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The node that a key moves to. Of those that way, it prefers one straight ahead. */
export function nodeToward(key: string, fromId: string, nodes: ShownLayout['nodes']): string | undefined {
  if (key === 'Home' || key === 'End') return nodes.at(key === 'Home' ? 0 : -1)?.id;
  const [way, from] = [ARROWS[key], nodes.find(({ id }) => id === fromId)];
  if (!way || !from) return undefined;
  const [dx, dy] = way;
  const ahead = nodes.flatMap(({ id, x, y }) => {
    const [along, aside] = [(x - from.x) * dx + (y - from.y) * dy, Math.abs((x - from.x) * dy + (y - from.y) * dx)];
    return along > 0 ? [{ id, cost: along + 2 * aside }] : [];
  });
  return ahead.sort((one, other) => one.cost - other.cost)[0]?.id;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function sizeOf(bytes: number): string {
  if (bytes < 1024) return counted(bytes, 'byte');
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}
