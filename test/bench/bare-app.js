// The baseline: Bolt and the Copilot SDK with nothing between them. It stores nothing and has no sandbox.
import { CopilotClient, approveAll } from '@github/copilot-sdk';
import { App, LogLevel, SocketModeReceiver } from '@slack/bolt';

const { env } = process;
const sleeps = process.argv[2] === 'asleep';
const clientOptions = { slackApiUrl: `${env.ADJUTANT_SLACK_API_URL}/` };
const logLevel = LogLevel.ERROR;
const receiver = new SocketModeReceiver({
  appToken: env.ADJUTANT_SLACK_APP_TOKEN,
  logLevel,
  installerOptions: { clientOptions },
});
const app = new App({ token: env.ADJUTANT_SLACK_BOT_TOKEN, receiver, logLevel, clientOptions });

const config = {
  model: env.ADJUTANT_MODEL,
  provider: { type: 'openai', baseUrl: env.ADJUTANT_MODEL_URL, bearerToken: env.ADJUTANT_MODEL_KEY },
  streaming: true,
  onPermissionRequest: approveAll,
};

async function startRuntime() {
  const runtime = new CopilotClient({
    baseDirectory: env.HOME,
    workingDirectory: env.HOME,
    useLoggedInUser: false,
    env: { PATH: env.PATH, HOME: env.HOME, COPILOT_OFFLINE: 'true' },
  });
  await runtime.start();
  return runtime;
}

const awake = sleeps ? undefined : await startRuntime();
const sessions = new Map();

async function sessionOf(runtime, thread) {
  const known = sessions.get(thread);
  if (known) return sleeps ? runtime.resumeSession(known.sessionId, config) : known;
  sessions.set(thread, await runtime.createSession(config));
  return sessions.get(thread);
}

app.message(async ({ message: { channel, ts, thread_ts = ts, text }, client }) => {
  // Not awaited, or the reply's time would include the receipt's.
  void client.reactions.add({ channel, timestamp: ts, name: 'eyes' });
  const runtime = awake ?? (await startRuntime());
  const session = await sessionOf(runtime, thread_ts);
  const stopListening = session.on('assistant.message_delta', ({ data }) => {
    stopListening();
    void client.chat.postMessage({ channel, thread_ts, text: data.deltaContent });
  });
  await session.sendAndWait({ prompt: text }, 600_000);
  if (sleeps) await runtime.stop();
  process.send('idle');
});

process.once('SIGTERM', async () => {
  await awake?.stop();
  process.exit();
});
await app.start();
process.send('idle');
