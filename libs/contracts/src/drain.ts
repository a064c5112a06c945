/** A live subject. For `DRAIN_HOLDS_MS` after each message on it no turn starts, so a killed drain holds nothing up. */
export const DRAIN = 'drain';
export const DRAIN_HOLDS_MS = 20_000;
