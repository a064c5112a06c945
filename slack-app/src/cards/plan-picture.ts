import type { StepOutline } from '#contracts';
import { layOutGraph, type GraphLayout } from '#platform';
import { oneLine } from './text.js';

export type Drawn = Pick<StepOutline, 'id' | 'kind' | 'title' | 'depends_on'>;

const NODE = { width: 200, height: 70 };
const PADDING = 12;
const TITLE_PX = 14;
const ID_PX = 11;
const LONG = 2000;
/** These bound the time and memory that a picture takes. */
const MAX = { side: 10_000, pixels: 12_000_000, scale: 2 };
const COLOURS = {
  work: { fill: '#eef4fb', stroke: '#1264a3', corner: 6 },
  checkpoint: { fill: '#fff6e0', stroke: '#a86a00', corner: 22 },
};

/** Whatever XML cannot hold, even as an entity, becomes a replacement character. */
const xml = (text: string): string =>
  text.replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD').replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** In ems of DejaVu Sans, erring on the wide side. */
function widthOf(character: string): number {
  if (/[ijlft r.,:;'!|()-]/.test(character)) return 0.38;
  if (/[mwMW@%]|[^ -\u052F]/u.test(character)) return 1;
  return /\p{Lu}/u.test(character) ? 0.77 : 0.64;
}

function fitting(text: string, px: number): string {
  let used = 0;
  return [...text].filter((character) => (used += widthOf(character) * px) <= NODE.width - 2 * PADDING).join('');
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

/** Where each column begins. A long strip is cut above a step, and set in columns as a newspaper is. */
function columnTops({ width, height, nodes }: GraphLayout): number[] {
  if (height < Math.max(LONG, 4 * width)) return [0];
  const length = height / Math.round(Math.sqrt(height / width));
  const tops = [0];
  for (const y of nodes.map((node) => node.y - PADDING).sort((a, b) => a - b)) {
    if (y >= tops.length * length) tops.push(y);
  }
  return tops;
}

function columnOf(
  steps: Drawn[],
  { width, nodes, edges }: GraphLayout,
  [top, end]: [number, number],
  x: number,
): string {
  const own = steps.flatMap((step, index) => {
    const place = nodes[index];
    return place && place.y >= top && place.y < end ? [{ step, place }] : [];
  });
  const tops = new Map(nodes.map(({ id, y }) => [id, y]));
  const passing = edges.filter(({ from, to }) => {
    const ends = [tops.get(from) ?? 0, tops.get(to) ?? 0];
    return Math.min(...ends) < end && Math.max(...ends) >= top;
  });
  const height = Math.max(end, ...own.map(({ place }) => place.y + NODE.height + 2)) - top;
  return [
    `<svg x="${x}" width="${width}" height="${height}" viewBox="0 ${top} ${width} ${height}">`,
    ...passing.map(
      ({ path }) => `<path d="${path}" fill="none" stroke="#868686" stroke-width="1.4" marker-end="url(#tip)"/>`,
    ),
    ...own.map(({ step, place }) => nodeOf(step, place)),
    '</svg>',
  ].join('');
}

/** The graph as SVG, at the size of its picture. */
export async function graphSvg(steps: Drawn[]): Promise<string> {
  const layout = await layoutOf(steps);
  const tops = columnTops(layout);
  const columns = tops.map((top, index): [number, number] => [top, tops[index + 1] ?? layout.height]);
  const width = columns.length * layout.width;
  const height = Math.max(...columns.map(([top, end]) => end - top)) + (columns.length > 1 ? NODE.height : 0);
  const scale = Math.min(MAX.scale, MAX.side / Math.max(width, height), Math.sqrt(MAX.pixels / (width * height)));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.floor(width * scale)}" height="${Math.floor(height * scale)}" viewBox="0 0 ${width} ${height}" font-family="DejaVu Sans" text-anchor="middle">`,
    // A marker is clipped by default, and resvg crashes on a clip that lies outside the picture.
    '<marker id="tip" overflow="visible" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto"><path d="M0 0L6 3L0 6z" fill="#616061"/></marker>',
    ...columns.map((column, index) => columnOf(steps, layout, column, index * layout.width)),
    '</svg>',
  ].join('');
}
