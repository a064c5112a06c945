import { parseArgs } from 'node:util';
import { z } from 'zod';
import { startServices } from '#eventing';
import { joinCompanyNetwork, SERVICES, Settings } from '#platform';
import { requireSameTerms, stateTerms } from '../services/copies.js';
import { loadModules } from '../services/modules.js';
import { requireOwnLog } from '../services/own-log.js';
import { Seed } from '../services/seed.js';
import { runAsChild } from './run-as-child.js';

await runAsChild(async () => {
  const { values, positionals } = parseArgs({
    options: { 'stand-in': { type: 'string', multiple: true } },
    allowPositionals: true,
  });
  const names = z.array(z.enum(SERVICES)).parse(positionals);
  const standIns = values['stand-in'] ?? [];
  const settings = new Settings(process.env);
  joinCompanyNetwork(settings);
  await requireOwnLog(settings, names, standIns);
  await requireSameTerms(settings, names);
  const seed = standIns.includes('slack') && names.includes('ledger') ? new Seed() : undefined;
  const running = await startServices({
    settings,
    services: { ...(await loadModules(names)), ...(seed && { seed: seed.module }) },
  });
  stateTerms(running, settings, names);
  void seed?.plant(running);
  return running;
});
