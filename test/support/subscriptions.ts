import { randomUUID } from 'node:crypto';
import { AddConnector, AddPreset, AddSubscription, FindSubscription, ListRunningTurns, ListTasks } from '#contracts';
import { OrderSubscription, SaveSettings, SetConnectorToken } from '#contracts';
import { Texts } from '#eventing';
import { startSlackApp } from './slack-app.js';
import { until } from './until.js';

/** The Slack app, with a shop that has both GitHub presets, and `more` URLs by name. Only ada has connected them. */
export async function startSubscriptions(more: (githubUrl: string) => Record<string, string>) {
  const rig = await startSlackApp();
  const send = (message) => rig.core.send(message);
  const github = (path, body) => rig.slack.post(`/github${path}`, { repo: 'acme/shop', user: 'ada', ...body });
  const connectors = [];
  for (const preset of ['github', 'github-actions']) {
    connectors.push(...(await send(new AddPreset({ workspaceId: 'acme', by: 'ada', requestId: preset, preset }))));
  }
  for (const [name, url] of Object.entries(more(rig.environment.github.ADJUTANT_GITHUB_MCP_URL))) {
    const settings = { title: name, url, auth: 'token' };
    connectors.push(await send(new AddConnector({ workspaceId: 'acme', by: 'ada', requestId: name, name, settings })));
  }
  const text = `connectors: [${connectors.map(({ name }) => name).join(', ')}]`;
  await send(new SaveSettings({ projectId: 'shop', by: 'ada', text, basedOn: 0 }));

  async function connect(by) {
    const { token } = await github('/personal-tokens', { user: by });
    for (const { id } of connectors)
      await send(new SetConnectorToken({ workspaceId: 'acme', connectorId: id, by, token }));
  }
  await connect('ada');
  const tasks = (projectId = 'shop') => send(new ListTasks({ projectId }));

  return Object.assign(rig, {
    send,
    github,
    connect,
    tasks,
    find: (id) => send(new FindSubscription({ id })),
    order: (subscriptionId, order, by = 'ada') => send(new OrderSubscription({ subscriptionId, order, by })),

    /** Its timer does not come round within a test. */
    async subscribe(kind, fields, { by = 'ada', projectId = 'shop' } = {}) {
      const subscriptionId = randomUUID();
      const all = { connector: kind === 'ci' ? 'github-actions' : 'github', minutes: '600', zone: 'UTC', ...fields };
      await send(new AddSubscription({ subscriptionId, projectId, by, kind, fields: all }));
      return subscriptionId;
    },

    /** Ends the coordinator's next turn, and gives it with its prompt and its task. */
    async playCoordinator(projectId = 'shop') {
      const turn = await until("the coordinator's turn", async () =>
        (await send(new ListRunningTurns({})))
          .map(({ turn }) => turn)
          .find(({ agent }) => agent.projectId === projectId),
      );
      const prompt = await rig.core.get(Texts).read(turn.prompt);
      await rig.end(turn, 'Seen.');
      return { turn, prompt, task: (await tasks(projectId)).find(({ id }) => id === turn.audience.taskId) };
    },
  });
}
