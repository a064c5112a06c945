import { Settings } from '#platform';
import { startPlayground } from '../../../playground/src/index.js';
import { webUrl } from '../addresses.js';
import { runAsChild } from './run-as-child.js';

await runAsChild(() => {
  const settings = new Settings(process.env);
  const { home, playgroundPort: port, playgroundTestsOnly: testsOnly } = settings;
  return startPlayground({ home, port, testsOnly, webhookUrl: `${webUrl(settings)}/github/webhooks` });
});
