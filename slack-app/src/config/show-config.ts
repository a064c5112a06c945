import { CheckStack, FindProject, ReadProjectConfig, Refusal, stackOf, unknownProject } from '#contracts';
import type { ConfigView } from '#contracts';
import type { Context } from '#eventing';
import { messageOf } from '#platform';
import { configModal, type Modal } from '../cards/config.js';

/** The file's choice of template has met no check, and a repo may have gone since the settings were saved. */
async function stackWarnings(
  { config }: ConfigView,
  asker: { personId: string; projectId: string },
  { send }: Context,
): Promise<string[]> {
  const stack = stackOf(config);
  try {
    if (stack) await send(new CheckStack({ stack, ...asker }));
    return [];
  } catch (error) {
    const what = error instanceof Refusal ? 'A job of yours would be blocked' : 'The services could not be checked';
    return [`${what}. ${messageOf(error)}`];
  }
}

/** Only a `fresh` one asks GitHub anything. */
export async function showConfig(projectId: string, by: string, fresh: boolean, context: Context): Promise<Modal> {
  const view = await context.send(new ReadProjectConfig({ projectId, by, fresh }));
  const project = await context.send(new FindProject({ id: projectId }));
  if (!project) throw unknownProject();
  const more = fresh ? await stackWarnings(view, { personId: by, projectId }, context) : [];
  return configModal(project, { ...view, warnings: [...view.warnings, ...more] });
}
