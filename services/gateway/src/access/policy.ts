import type { AccessMode } from '#contracts';
import type { RuntimeEffect } from '#worker-protocol';

/** `outside-write` changes something in another system as the person, which even Auto asks about. */
export type Effect = RuntimeEffect | 'outside-write';

const ASKS_BEFORE: Record<AccessMode, Effect[]> = {
  supervised: ['outside-write', 'tool', 'command', 'reading-command', 'edit'],
  'auto-accept-edits': ['outside-write', 'tool', 'command'],
  auto: ['outside-write'],
  full: [],
};

/** Pushes and pull requests never come here: they have their own cards, which no mode waives. */
export const asks = (mode: AccessMode, effect: Effect): boolean => ASKS_BEFORE[mode].includes(effect);

export interface AccessTraits {
  /** It changes nothing, so no access mode asks before it. */
  readOnly?: boolean;
  /** It asks the person itself, in every mode. */
  hasOwnCard?: boolean;
  /** Its card, once approved, runs it within the call. A second card of the same step could cut that short. */
  oneAtATime?: boolean;
}

export const asksBeforeTool = (mode: AccessMode, { readOnly, hasOwnCard }: AccessTraits): boolean =>
  !readOnly && !hasOwnCard && asks(mode, 'tool');
