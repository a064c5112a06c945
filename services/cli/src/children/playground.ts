import { Settings } from '#platform';
import { startPlayground } from '../../../playground/src/index.js';
import { webUrl } from '../addresses.js';
import { runAsChild } from './run-as-child.js';

await runAsChild(() => {
  const settings = new Settings(process.env);
  const { home, playgroundPort: port, playgroundTestsOnly: testsOnly, slackAckSeconds: ackSeconds } = settings;
  return startPlayground({ home, port, testsOnly, ackSeconds, webhookUrl: `${webUrl(settings)}/github/webhooks` });
});
