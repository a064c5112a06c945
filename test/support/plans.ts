import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from '@jest/globals';
import { Module } from '@nestjs/common';
import { AddMember, ApprovePlan, CreateProject, CreateWorkspace, currentAttempt, DraftPlan, endTurn } from '#contracts';
import { FindPlan, FindTask, RegisterPerson, taskOf, UpdateTask, type Turn } from '#contracts';
import { reactor, Texts } from '#eventing';
import { AgentsModule } from '../../services/agents/src/index.js';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { GitHubModule } from '../../services/github/src/index.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { startLocalGitHub } from './local-github.js';
import { startServers } from './servers.js';
import { runServices } from './services.js';
import { until } from './until.js';

export const aStep = (id: string, depends_on: string[] = [], more = {}) => ({
  id,
  goal: `Build ${id}.`,
  acceptance: [`${id} works.`],
  depends_on,
  ...more,
});

/** The services that run plans, in this process and with no computers: a test plays each agent by ending its turn. */
export function usePlans() {
  const queued: Turn[] = [];
  const taken = new Set<string>();
  @Module({ providers: [reactor('note-turns', { 'lane.turn-queued': ({ data }) => void queued.push(data.turn) })] })
  class Notes {}

  let servers, app;
  const send = (message) => app.send(message);
  const read = (ref: string): Promise<string> => app.get(Texts).read(ref);
  const where = (find) => (id, matches) =>
    until(`${id} to match ${matches}`, async () => {
      const found = await send(find(id));
      return found && matches(found) && found;
    });

  const rig = {
    github: undefined as unknown as Awaited<ReturnType<typeof startLocalGitHub>>,
    queued,
    send,
    get: (token) => app.get(token),
    read,
    planWhere: where((id) => new FindPlan({ id })),
    taskWhere: where((id) => new FindTask({ id })),

    /** Ada's workspace with ben in it, and its project under the same id. */
    async aProject() {
      const id = randomUUID();
      await send(new CreateWorkspace(id, { name: 'acme', owner: 'ada' }));
      await send(new AddMember(id, { personId: 'ben', by: 'ada' }));
      await send(new CreateProject(id, { workspaceId: id, name: 'shop', repo: 'acme/shop', createdBy: 'ada' }));
      return id;
    },

    async draft(steps: object[], origin: Record<string, unknown> = {}) {
      const [planId, projectId] = [randomUUID(), origin.projectId ?? (await rig.aProject())];
      const place = { requester: 'ada', conversationId: planId, thread: { channel: 'shop', ts: '1.1' }, ...origin };
      const draft = { title: 'Checkout', goal: 'Customers can pay.', steps };
      return send(new DraftPlan({ ...place, planId, projectId, source: 'coordinator', draft }));
    },

    async approve(planId: string) {
      const { requester: by, version } = await send(new FindPlan({ id: planId }));
      await send(new ApprovePlan({ planId, by, version }));
    },

    /** The task of the step's present attempt, once it matches. By default, once its latest job is at work. */
    async taskOfStep(planId: string, stepId: string, matches = ({ jobs }) => jobs.at(-1)?.status === 'working') {
      const idIn = ({ steps }) => currentAttempt(steps.find(({ id }) => id === stepId))?.taskId;
      return rig.taskWhere(idIn(await rig.planWhere(planId, idIn)), matches);
    },

    /** The next matching turn that no test has had, with its prompt's words. */
    async nextTurn(matches: (turn: Turn) => unknown) {
      const turn = await until(`a turn matching ${matches}`, () =>
        queued.find((one) => !taken.has(one.id) && matches(one)),
      );
      taken.add(turn.id);
      return { words: await read(turn.prompt), turn, end: (status = 'finished') => send(endTurn(turn, { status })) };
    },
    turnOn: ({ id }, kind: string) => rig.nextTurn((turn) => taskOf(turn) === id && turn.agent.kind === kind),

    /** Its engineer finds nothing to push, and its coordinator closes it. */
    async finish(task, status = 'done') {
      await (await rig.turnOn(task, 'engineer')).end();
      const step = await rig.turnOn(task, 'coordinator');
      await send(new UpdateTask({ taskId: task.id, status }));
      await step.end();
      return step.words;
    },
  };

  beforeAll(async () => {
    [servers, rig.github] = await Promise.all([startServers(), startLocalGitHub()]);
    const services = { identity: IdentityModule, agents: AgentsModule, approvals: ApprovalsModule, notes: Notes };
    app = await runServices(
      servers,
      { ...services, github: GitHubModule, ledger: LedgerModule },
      rig.github.environment,
    );
    for (const name of ['ada', 'ben']) await send(new RegisterPerson(name, { name }));
  });
  afterAll(async () => {
    await app?.close();
    await Promise.all([servers?.stop(), rig.github?.stop()]);
  });
  return rig;
}
