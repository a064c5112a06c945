import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { findDesktop } from '../programs/desktop.js';

const RETRY_MS = 15 * 60_000;

const cache = z.string().parse(process.argv[2]);
// A failure is told to whoever tries to use a desktop.
while (!(await findDesktop(cache).catch(() => undefined))) await delay(RETRY_MS);
