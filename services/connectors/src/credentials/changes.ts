import type { CredentialEvent, NoteCredentialChange } from '#contracts';
import type { Decider } from '#eventing';

/** Only tells others that something changed. The truth is the sealed value, which the log cannot hold. */
export const credentialChanges: Decider<true, NoteCredentialChange, CredentialEvent> = {
  name: 'credential',
  snapshotShape: 1,
  decide: (_state, { data }) => [{ type: 'credential.changed', data }],
  evolve: () => true,
};
