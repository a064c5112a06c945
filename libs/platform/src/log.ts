import { levels, pino, destination, type Logger } from 'pino';

const wanted = process.env.ADJUTANT_LOG_LEVEL?.trim().toLowerCase() ?? '';
// A wrong level is reported by the settings, which needs this module to load first.
const level = wanted === 'silent' || wanted in levels.values ? wanted : 'info';
let ambient = (): object | undefined => undefined;
const root = pino({ level, base: undefined, mixin: () => ({ ...ambient() }) }, destination({ fd: 2, sync: true }));

/** Adds whatever this gives at the time to each line. */
export const addToEveryLine = (fields: () => object | undefined): void => void (ambient = fields);

export const logger = (name: string): Logger => root.child({ name });

/** Holds for the loggers made from now on. */
export const silenceLogs = (): void => void (root.level = 'silent');
