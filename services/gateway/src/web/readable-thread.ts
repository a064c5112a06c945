import { parentPort, workerData } from 'node:worker_threads';
import type { Download } from './download.js';
import { readable } from './readable.js';

const page = workerData as Download;
// A Buffer arrives as a plain array of bytes.
parentPort?.postMessage({ text: readable({ ...page, bytes: Buffer.from(page.bytes) }) });
