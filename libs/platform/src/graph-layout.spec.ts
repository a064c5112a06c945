import { expect, test } from '@jest/globals';
import { layersOf } from './graph-layers.js';
import { layOutGraph } from './graph-layout.js';

const node = { width: 200, height: 60 };
const edgesOf = (text: string) =>
  text.split(' ').map(([from, to, mark]) => ({ from, to, ...(mark && { apart: true }) }));
const kept = (ids: string, text: string) => layersOf([...ids], edgesOf(text)).edges.map(({ from, to }) => from + to);

function expectReadable({ width, height, nodes }) {
  const outside = nodes.filter(({ x, y }) => !(x >= 0 && y >= 0 && x + 200 <= width && y + 60 <= height));
  const overlapping = nodes.filter((one) =>
    nodes.some((other) => one !== other && Math.abs(one.x - other.x) < 200 && Math.abs(one.y - other.y) < 60),
  );
  expect([...outside, ...overlapping]).toEqual([]);
}

test('an edge is left out if it is implied, repeated, dangling or closes a cycle', () => {
  expect(kept('abc', 'ab bc ac ab xa cx')).toEqual(['ab', 'bc']);
  expect(kept('ab', 'ab ba aa')).toHaveLength(1);
});

test('an edge that is apart neither hides another nor is hidden', () => {
  expect(kept('abc', 'ab! bc! ac')).toEqual(['ab', 'bc', 'ac']);
  expect(kept('abc', 'ab bc ac!')).toEqual(['ab', 'bc', 'ac']);
});

test('an edge joins two borders, and goes around the layer that it skips', async () => {
  const layout = await layOutGraph({ nodes: [...'abcde'], edges: edgesOf('ab bc ce ad de'), node, direction: 'right' });
  expectReadable(layout);
  const [, , c, d, e] = layout.nodes;
  const { path } = layout.edges.find(({ from }) => from === 'd');
  expect(path).toMatch(new RegExp(`^M${d.x + 200} ${d.y + 30}C.* ${e.x} ${e.y + 30}$`));
  const [x, y] = /L(\d+) (\d+)/.exec(path).slice(1).map(Number);
  expect(x).toBe(c.x + 200);
  expect(Math.abs(y - (c.y + 30))).toBeGreaterThan(30);
});

test('a dense graph of 250 nodes is no wider than its widest layer', async () => {
  const nodes = Array.from({ length: 250 }, (_, index) => `s${index}`);
  const edges = nodes.flatMap((to, index) => nodes.slice(0, index - (index % 10)).map((from) => ({ from, to })));
  const layout = await layOutGraph({ nodes, edges, node, direction: 'down' });
  expectReadable(layout);
  expect(layout.edges).toHaveLength(2400);
  expect(layout.width).toBeLessThan(2300);
});

test('nodes need no edges, and may have any name', async () => {
  expectReadable(await layOutGraph({ nodes: ['constructor', '0', 'toString'], edges: [], node, direction: 'down' }));
});

test('siblings keep their order', async () => {
  const fan = { nodes: [...'abcde'], edges: edgesOf('ab ac ad be ce de'), node, direction: 'down' };
  const [, b, c, d] = (await layOutGraph(fan)).nodes;
  expect([b.x < c.x, c.x < d.x]).toEqual([true, true]);
});

test('so do the nodes that nothing comes before', async () => {
  const funnel = { nodes: [...'abcd'], edges: edgesOf('ad bd cd'), node, direction: 'down' };
  const [a, b, c] = (await layOutGraph(funnel)).nodes;
  expect([a.x < b.x, b.x < c.x]).toEqual([true, true]);
});
