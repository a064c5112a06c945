import { IsDeactivated, isPersonalAuth, ListConnectors, ListWorkspaces } from '#contracts';
import { timer, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { ConnectionVault } from './connections/vault.js';
import { Credentials } from './credentials/credentials.js';
import { ServiceStore } from './health/service-store.js';
import { Authorities } from './oauth/authorities.js';

const log = logger('connectors');

const HOUR_MS = 3_600_000;

async function forgetIfDeactivated(personId: string, { send, get }: Context): Promise<void> {
  if (!(await send(new IsDeactivated({ personId })))) return;
  await get(ConnectionVault).removeAll(personId);
  await get(ServiceStore).removeAll(personId);
  for (const { id: workspaceId } of await send(new ListWorkspaces({ personId }))) {
    const connectors = await send(new ListConnectors({ workspaceId }));
    for (const connector of connectors.filter(({ auth }) => isPersonalAuth(auth))) {
      await get(Authorities).revoke(await get(Credentials).drop(connector, personId));
    }
  }
}

/** Someone who is deactivated can no longer delete their own tokens. Slack is asked, since its event can be missed. */
export const forgetDeparted = timer('forget-departed', HOUR_MS, async (_now, context) => {
  const owners = await Promise.all(
    [context.get(ConnectionVault), context.get(ServiceStore), context.get(Credentials)].map((store) => store.owners()),
  );
  for (const personId of new Set(owners.flat())) {
    await forgetIfDeactivated(personId, context).catch((error: unknown) =>
      log.warn({ personId }, `Could not tell whether to delete someone's tokens: ${messageOf(error)}`),
    );
  }
});
