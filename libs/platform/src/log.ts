import { levels, pino, destination, type Logger } from 'pino';

const wanted = process.env.ADJUTANT_LOG_LEVEL?.trim().toLowerCase() ?? '';
// A wrong level is reported by the settings, which needs this module to load first.
const level = wanted === 'silent' || wanted in levels.values ? wanted : 'info';
const root = pino({ level, base: undefined }, destination({ fd: 2, sync: true }));

export const logger = (name: string): Logger => root.child({ name });

/** Holds for the loggers made from now on. */
export const silenceLogs = (): void => void (root.level = 'silent');
