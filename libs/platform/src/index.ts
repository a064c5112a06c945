export * from './clip.js';
export * from './errors.js';
export * from './keyed-queue.js';
export * from './log.js';
export * from './settings.js';
export * from './services.js';
