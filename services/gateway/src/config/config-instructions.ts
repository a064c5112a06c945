import { fenceUntrusted, PROJECT_FILE_NAMES, ReadProjectConfig, type Turn } from '#contracts';
import type { Context } from '#eventing';

const [FILE] = PROJECT_FILE_NAMES;

const OFFER_A_DRAFT =
  `The repo has no ${FILE} and the project has no settings, so jobs have no set-up or test command. ` +
  'See to what was asked first. Then offer a draft, once, unless it has been turned down. ' +
  "Base it on what you know of the repo, such as a person's words or an engineer's report, and guess no command. " +
  'propose_settings puts it on a card for a member to accept. ' +
  `If they would rather have it in the repo, file a task for an engineer to commit ${FILE}, which has the same keys.`;

export async function configInstructions({ agent, github }: Turn, { send }: Context): Promise<string | undefined> {
  if (agent.kind !== 'coordinator') return undefined;
  const { file, keys } = await send(new ReadProjectConfig({ projectId: agent.projectId }));
  if (file.status === 'invalid') {
    const error = fenceUntrusted("the project file's error", file.problem ?? '');
    return `The repo's ${file.name} is invalid, so jobs run on the project's settings alone. Say so when you dispatch one, and offer to have an engineer mend the file.\n${error}`;
  }
  if (file.status !== 'none' || github) return undefined;
  return keys.some(({ source }) => source === 'settings')
    ? `The repo has no ${FILE}, so the project's settings alone apply. read_project_config shows them.`
    : OFFER_A_DRAFT;
}
