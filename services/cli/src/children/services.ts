import { parseArgs } from 'node:util';
import { z } from 'zod';
import { startServices } from '#eventing';
import { SERVICES, Settings } from '#platform';
import { loadModules } from '../services/modules.js';
import { Seed } from '../services/seed.js';
import { runAsChild } from './run-as-child.js';

await runAsChild(async () => {
  const { values, positionals } = parseArgs({ options: { seed: { type: 'boolean' } }, allowPositionals: true });
  const names = z.array(z.enum(SERVICES)).parse(positionals);
  const seed = values.seed && names.includes('ledger') ? new Seed() : undefined;
  const running = await startServices({
    settings: new Settings(process.env),
    services: { ...(await loadModules(names)), ...(seed && { seed: seed.module }) },
  });
  void seed?.plant(running);
  return running;
});
