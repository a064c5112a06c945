import {
  configOfJob,
  FindBot,
  FindPerson,
  FindProject,
  FindTask,
  keepsCommands,
  ListTasks,
  Refusal,
  type JobAgent,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import type { Brief } from '#worker-protocol';
import { gatedIn, modeOf } from '../access/mode.js';
import { footingOf } from '../bases/footing.js';
import { connectorOffer } from '../connectors/offer.js';
import { filesFor } from '../files/attachments.js';
import { stepsForHome } from '../prepared/prepared-home.js';
import { EXPLORE } from '../repo/repo-tools.js';
import { availableTools } from '../tools/toolbox.js';
import { withExam } from '../verifiers/exam.js';
import { ADDITIONS } from './additions.js';
import {
  botInstructions,
  coordinatorInstructions,
  engineerInstructions,
  verifierInstructions,
} from './instructions.js';
import { withNews } from './news.js';
import { promptOf } from './prompt-of.js';
import { cloneFolder } from './setup-steps.js';

type Role = Pick<Brief, 'mode' | 'instructions' | 'directory' | 'setup' | 'helper' | 'ignoresClone' | 'mcp'>;

const AUTHOR = { name: 'Adjutant', email: 'adjutant@noreply.invalid' };

function present<T>(found: T | undefined, what: string): T {
  if (found === undefined) throw new Refusal('gone', `The ${what} of this turn no longer exists.`);
  return found;
}

async function jobRole(turnId: string, { kind, taskId, jobId, resumed }: JobAgent, context: Context): Promise<Role> {
  const { send, texts } = context;
  const task = present(await send(new FindTask({ id: taskId })), 'task');
  const job = present(
    task.jobs.find((candidate) => candidate.jobId === jobId),
    'job',
  );
  const config = await configOfJob(job, texts);
  const footing = await footingOf(task, job, context);
  return {
    mode: 'full',
    instructions: (kind === 'engineer' ? engineerInstructions : verifierInstructions)(task, job, config, footing),
    directory: cloneFolder(task.repo),
    setup: resumed ? [] : await stepsForHome(turnId, { task, job, config, footing }, context),
    ignoresClone: true,
    mcp: config.mcp,
  };
}

async function roleOf({ id, agent, requester, messageTs, github }: Turn, context: Context): Promise<Role> {
  const { send } = context;
  switch (agent.kind) {
    case 'bot': {
      const [bot, owner] = await Promise.all([
        send(new FindBot({ id: agent.botId })),
        send(new FindPerson({ id: requester })),
      ]);
      const instructions = botInstructions(present(bot, 'bot').name, present(owner, 'owner').name);
      return { mode: 'full', instructions, directory: 'workspace', setup: [] };
    }
    case 'coordinator': {
      const project = present(await send(new FindProject({ id: agent.projectId })), 'project');
      // A person may answer in a thread where this session never asked, such as under the card of an issue's task.
      const asking = messageTs ? await send(new ListTasks({ projectId: project.id, statuses: ['needs_input'] })) : [];
      return {
        mode: 'empty',
        helper: EXPLORE,
        instructions: coordinatorInstructions(project, asking, !github),
        directory: 'workspace',
        setup: [],
      };
    }
    case 'engineer':
    case 'verifier':
      return jobRole(id, agent, context);
  }
}

export async function briefFor(turn: Turn, context: Context): Promise<Brief> {
  const [role, prompt, files, ownTools, connectors, additions] = await Promise.all([
    roleOf(turn, context),
    promptOf(turn, context),
    filesFor(turn, context),
    availableTools(turn, context),
    connectorOffer(turn, context),
    Promise.all(ADDITIONS.map(async (addition) => addition(turn, context))),
  ]);
  const tools = [...ownTools, ...connectors.tools];
  const instructions = [role.instructions, ...additions, connectors.instructions].filter(Boolean).join('\n\n');
  return {
    ...role,
    instructions,
    prompt: await withNews(turn, await withExam(turn, prompt, context), context),
    keepsCommands: keepsCommands(turn),
    files,
    author: AUTHOR,
    gated: gatedIn(await modeOf(turn, context), tools),
    tools: tools.map(({ definition }) => definition),
  };
}
