export * from './brief.js';
export * from './messages.js';
