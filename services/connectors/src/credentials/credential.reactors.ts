import { FindWorkspace, idFrom, isPersonalAuth, ListConnectors, NoteCredentialChange } from '#contracts';
import { reactor, Secrets } from '#eventing';
import { Authorities } from '../oauth/authorities.js';
import { credentialChanges } from './changes.js';
import { Credential } from './credential.js';
import { Credentials } from './credentials.js';
import { credentialsFolderOf, folderOf, holderOf, signInName } from './names.js';

export const dropOrphanedCredentials = reactor('drop-orphaned-connector-credentials', {
  'catalog.credentials-voided': async ({ streamId: workspaceId, data }, { get, store }) => {
    const { connectorId } = data;
    const secrets = get(Secrets);
    const names = await secrets.namesUnder(folderOf(data));
    const dropping = names.map(async (name) => {
      const held = name.startsWith(credentialsFolderOf(data)) ? await secrets.read(name, Credential) : undefined;
      const personId = holderOf(name);
      // First, since afterwards nothing says who had one.
      if (personId) {
        const note = { workspaceId, connectorId, personId, change: 'voided' } as const;
        await store.run(credentialChanges, new NoteCredentialChange(connectorId, note, idFrom('voided', name)));
      }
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
