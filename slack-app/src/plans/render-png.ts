import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { KeyedQueue } from '#platform';

const LIMIT_MS = 60_000;

/** A large picture holds its thread for seconds, and WebAssembly gives no memory back until its thread ends. */
const RESVG = `
const { readFileSync } = require('node:fs');
const { parentPort, workerData: { library, wasm, font, svg } } = require('node:worker_threads');
const { initWasm, Resvg } = require(library);
initWasm(readFileSync(wasm)).then(() => {
  const options = { background: 'white', font: { fontBuffers: [readFileSync(font)] } };
  parentPort.postMessage(new Resvg(svg, options).render().asPng());
});`;

const threads = new KeyedQueue();

export const renderPng = (svg: string, closed?: AbortSignal): Promise<Buffer<ArrayBuffer>> =>
  threads.run('resvg', async () => {
    closed?.throwIfAborted();
    const { resolve } = createRequire(import.meta.url);
    const workerData = {
      library: resolve('@resvg/resvg-wasm'),
      wasm: resolve('@resvg/resvg-wasm/index_bg.wasm'),
      font: resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'),
      svg,
    };
    const thread = new Worker(RESVG, { eval: true, execArgv: [], workerData });
    const deadline = setTimeout(() => thread.emit('error', new Error('Drawing it took too long')), LIMIT_MS);
    try {
      const [png] = (await once(thread, 'message', { signal: closed })) as [Uint8Array];
      return Buffer.from(png);
    } finally {
      clearTimeout(deadline);
      await thread.terminate();
    }
  });
