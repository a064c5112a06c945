import type { StepOutline } from '#contracts';
import { layOutGraph, type GraphLayout } from '#platform';
import { oneLine } from './text.js';

export type Drawn = Pick<StepOutline, 'id' | 'kind' | 'title' | 'depends_on'>;

const NODE = { width: 200, height: 70 };
const PADDING = 12;
const TITLE_PX = 14;
const ID_PX = 11;
/** Slack makes no preview of an image that is much larger. */
const MAX = { side: 20_000, pixels: 16_000_000, scale: 2 };
const COLOURS = {
  work: { fill: '#eef4fb', stroke: '#1264a3', corner: 6 },
  checkpoint: { fill: '#fff6e0', stroke: '#a86a00', corner: 22 },
};

/** Whatever XML cannot hold, even as an entity, becomes a replacement character. */
const xml = (text: string): string =>
  text.replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD').replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** In ems of DejaVu Sans, erring on the wide side. */
function widthOf(text: string): number {
  const ems = (character: string): number => {
    if (/[ijlft r.,:;'!|()-]/.test(character)) return 0.38;
    if (/[mwMW@%]|[^ -\u052F]/u.test(character)) return 1;
    return /\p{Lu}/u.test(character) ? 0.77 : 0.64;
  };
  return [...text].reduce((sum, character) => sum + ems(character), 0);
}

function fitting(text: string, px: number): string {
  const characters = [...text];
  while (widthOf(characters.join('')) * px > NODE.width - 2 * PADDING) characters.pop();
  return characters.join('');
}

const cut = (text: string, px: number): string =>
  fitting(text, px) === text ? text : `${fitting(`…${text}`, px).slice(1).trimEnd()}…`;

export function titleLines(title: string): string[] {
  const text = oneLine(title);
  const head = fitting(text, TITLE_PX);
  if (head === text) return [text];
  const space = text.lastIndexOf(' ', head.length);
  const first = space > 0 ? head.slice(0, space) : head;
  return [first, cut(text.slice(first.length).trim(), TITLE_PX)];
}

function nodeOf({ id, kind, title }: Drawn, { x, y }: { x: number; y: number }): string {
  const { fill, stroke, corner } = COLOURS[kind];
  const lines = titleLines(title);
  const text = (words: string, top: number, px: number, colour: string): string =>
    `<text x="${x + NODE.width / 2}" y="${y + top}" font-size="${px}" fill="${colour}">${xml(words)}</text>`;
  return [
    `<rect x="${x}" y="${y}" width="${NODE.width}" height="${NODE.height}" rx="${corner}" fill="${fill}" stroke="${stroke}" stroke-width="1.5"/>`,
    ...lines.map((line, index) => text(line, (lines.length > 1 ? 23 : 31) + index * 17, TITLE_PX, '#1d1c1d')),
    text(cut(kind === 'checkpoint' ? `checkpoint · ${id}` : id, ID_PX), 58, ID_PX, stroke),
  ].join('');
}

/** Slack shrinks a picture to the width of a message, so the direction that makes it squarer wins. */
async function layoutOf(steps: Drawn[]): Promise<GraphLayout> {
  const edges = steps.flatMap(({ id: to, depends_on }) => depends_on.map((from) => ({ from, to })));
  const graph = { nodes: steps.map(({ id }) => id), edges, node: NODE };
  const down = await layOutGraph({ ...graph, direction: 'down' });
  if (down.width <= Math.max(900, down.height)) return down;
  const right = await layOutGraph({ ...graph, direction: 'right' });
  return Math.max(right.width, right.height) < down.width ? right : down;
}

/** The graph as SVG, at the size of its picture. */
export async function graphSvg(steps: Drawn[]): Promise<string> {
  const { width, height, nodes, edges } = await layoutOf(steps);
  const scale = Math.min(MAX.scale, MAX.side / Math.max(width, height), Math.sqrt(MAX.pixels / (width * height)));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.floor(width * scale)}" height="${Math.floor(height * scale)}" viewBox="0 0 ${width} ${height}" font-family="DejaVu Sans" text-anchor="middle">`,
    '<marker id="tip" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto"><path d="M0 0L6 3L0 6z" fill="#616061"/></marker>',
    ...edges.map(
      ({ path }) => `<path d="${path}" fill="none" stroke="#868686" stroke-width="1.4" marker-end="url(#tip)"/>`,
    ),
    ...steps.flatMap((step, index) => (nodes[index] ? [nodeOf(step, nodes[index])] : [])),
    '</svg>',
  ].join('');
}
