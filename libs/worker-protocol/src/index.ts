export * from './brief.js';
export * from './company.js';
export * from './computer-use.js';
export * from './desktop.js';
export * from './file-name.js';
export * from './files.js';
export * from './messages.js';
export * from './permission.js';
