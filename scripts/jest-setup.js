// Runs once before the tests that use real parts, so that no test spends its time fetching a program.
import { Settings } from '#platform';
import { findBubblewrap } from '../dist/services/cli/src/programs/bubblewrap.js';
import { findChromium } from '../dist/services/cli/src/programs/chromium.js';
import { findDesktop } from '../dist/services/cli/src/programs/desktop.js';
import { findNats, findPostgres } from '../dist/services/cli/src/programs/server-programs.js';

export default async function findPrograms() {
  const { ADJUTANT_CACHE, ADJUTANT_BWRAP } = process.env;
  const settings = new Settings({ ADJUTANT_CACHE, ADJUTANT_BWRAP });
  await findNats(settings.cache);
  await findPostgres(settings.cache);
  await findDesktop(settings.cache);
  process.env.ADJUTANT_CACHE = settings.cache;
  process.env.ADJUTANT_BWRAP = await findBubblewrap(settings);
  process.env.ADJUTANT_CHROMIUM ||= await findChromium(settings.cache);
}
