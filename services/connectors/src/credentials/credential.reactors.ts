import { FindWorkspace, isPersonalAuth, ListConnectors } from '#contracts';
import { reactor, Secrets } from '#eventing';
import { Authorities } from '../oauth/authorities.js';
import { Credential } from './credential.js';
import { Credentials } from './credentials.js';
import { credentialsFolderOf, folderOf, signInName } from './names.js';

export const dropOrphanedCredentials = reactor('drop-orphaned-connector-credentials', {
  'catalog.credentials-voided': async ({ data }, { get }) => {
    const secrets = get(Secrets);
    const names = await secrets.namesUnder(folderOf(data));
    const dropping = names.map(async (name) => {
      const held = name.startsWith(credentialsFolderOf(data)) ? await secrets.read(name, Credential) : undefined;
      await secrets.delete(name);
      await get(Authorities).revoke(held?.value);
    });
    await Promise.all(dropping);
  },

  'workspace.member-removed': async ({ streamId: workspaceId, time, data: { personId } }, { send, get }) => {
    const credentials = get(Credentials);
    const connectors = (await send(new ListConnectors({ workspaceId }))).filter(({ auth }) => isPersonalAuth(auth));
    const dropping = connectors.map(async (connector) => {
      const credential = await credentials.read(connector, personId);
      const isBack = (await send(new FindWorkspace({ id: workspaceId })))?.members.includes(personId);
      if (!isBack) await get(Secrets).delete(signInName(connector, personId));
      if (!credential || (isBack && credential.since > time)) return;
      await get(Authorities).revoke(await credentials.drop(connector, personId));
    });
    await Promise.all(dropping);
  },
});
