import { shared } from '../../jest.config.js';

export default {
  ...shared,
  rootDir: '../..',
  testMatch: ['<rootDir>/test/docker/*.test.ts'],
  globalSetup: '<rootDir>/test/docker/engine/set-up.js',
  globalTeardown: '<rootDir>/test/docker/engine/tear-down.js',
  testTimeout: 300_000,
  maxWorkers: 2,
};
