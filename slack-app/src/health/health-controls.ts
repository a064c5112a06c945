import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { Id, parseOrRefuse, ReadHealth, ReadHealthHistory, RefreshHealth, Refusal, RemoveService } from '#contracts';
import { RenameService, SaveEnvironment, ServiceAuth, ServiceIcon } from '#contracts';
import type { Context } from '#eventing';
import { environmentForm, newServiceForm, renameForm } from '../cards/health-forms.js';
import { historyModal, removedModal, serviceModal } from '../cards/health-modals.js';
import { HEALTH_ACTIONS } from '../cards/health.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Submission } from '../controls/controls.js';
import { askControls } from './ask-controls.js';
import { refreshHealth } from './health-section.js';
import { ownPart, ownSubject } from './own.js';

const AboutService = z.object({ serviceId: Id });
const AboutEnvironment = AboutService.extend({ environmentId: Id, isNew: z.boolean() });

function underItsField(error: unknown): never {
  if (!(error instanceof Refusal) || !error.code.startsWith('bad-')) throw error;
  throw new FieldError(error.code.slice('bad-'.length), error.message);
}

const namingIn = ({ name = '', icon }: Submission['values']): { name: string; icon: ServiceIcon } => ({
  name,
  icon: parseOrRefuse(ServiceIcon, icon, 'icon'),
});

async function save({ user: personId, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const about = aboutIn(AboutEnvironment, metadata);
  const { environment = '', url = '', header, secret } = values;
  const typed = { environment, url, header, secret, auth: parseOrRefuse(ServiceAuth, values.auth, 'authentication') };
  const newService = values.icon ? namingIn(values) : undefined;
  await context
    .send(new SaveEnvironment({ personId, ...about, ...typed, newService, testFirst: Boolean(values.test) }))
    .catch(underItsField);
  return serviceModal(await ownSubject(personId, about.serviceId, context));
}

async function rename({ user: personId, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const { serviceId } = aboutIn(AboutService, metadata);
  await context.send(new RenameService({ personId, serviceId, ...namingIn(values) })).catch(underItsField);
  return serviceModal(await ownSubject(personId, serviceId, context));
}

/** Everything is looked up under the person who presses, so nobody reaches another's. */
export const healthControls: Controls = {
  buttons: {
    ...askControls.buttons,
    [HEALTH_ACTIONS.refresh]: ({ user }, context) => refreshHealth(user, context),
    [HEALTH_ACTIONS.add]: async () => newServiceForm(randomUUID(), randomUUID()),
    [HEALTH_ACTIONS.open]: async ({ user, value }, context) => serviceModal(await ownSubject(user, value, context)),
    [HEALTH_ACTIONS.rename]: async ({ user, value }, context) => renameForm(await ownSubject(user, value, context)),
    [HEALTH_ACTIONS.addEnvironment]: async ({ user, value }, context) =>
      environmentForm(await ownSubject(user, value, context), randomUUID()),
    [HEALTH_ACTIONS.editEnvironment]: async ({ user, value }, context) => {
      const [service, { id }] = await ownPart(user, value, context);
      return environmentForm(service, id);
    },
    [HEALTH_ACTIONS.test]: async ({ user, value }, context) => {
      const [service, part] = await ownPart(user, value, context);
      await context.send(new RefreshHealth({ personId: user, partId: part.id, wait: true }));
      return serviceModal(await ownSubject(user, service.id, context));
    },
    [HEALTH_ACTIONS.history]: async ({ user, value }, context) => {
      const subject = await ownSubject(user, value, context);
      return historyModal(
        subject,
        await context.send(new ReadHealthHistory({ personId: user, subjectId: subject.id })),
      );
    },
    [HEALTH_ACTIONS.remove]: async ({ user: personId, value }, { send }) => {
      const [serviceId = '', environmentId] = value.split('.');
      await send(new RemoveService({ personId, serviceId, environmentId }));
      const left = (await send(new ReadHealth({ personId }))).find(({ id }) => id === serviceId);
      return left ? serviceModal(left) : removedModal();
    },
  },
  forms: { ...askControls.forms, [HEALTH_ACTIONS.save]: save, [HEALTH_ACTIONS.rename]: rename },
};
