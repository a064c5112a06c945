import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '#platform';
import { abandonComputers } from '../../../computers/src/index.js';

type CleanUp = () => Promise<void> | void;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** A home for one run of the doctor, so that its trials leave nothing in the real one and wake none of its work. */
export interface Scratch {
  home: string;
  /** Run last first, however the doctor ends. */
  defer(cleanUp: CleanUp): void;
}

export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const home = await mkdtemp(join(tmpdir(), 'adjutant-doctor-'));
  const cleanUps: CleanUp[] = [
    () => rm(home, { recursive: true, force: true, maxRetries: 3 }),
    () => abandonComputers(new Settings({ ...process.env, ADJUTANT_HOME: home })),
  ];
  // Computers outlive the process that started them, so a signal must not end this one at once.
  const interrupted = new Promise<never>((_resolve, reject) => {
    for (const signal of SIGNALS) process.on(signal, () => reject(new Error(`stopped by ${signal}`)));
  });
  try {
    return await Promise.race([work({ home, defer: (cleanUp) => cleanUps.push(cleanUp) }), interrupted]);
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
