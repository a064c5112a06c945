import main, { shared } from '../../jest.config.js';

export default {
  ...shared,
  rootDir: '../..',
  testMatch: ['<rootDir>/test/faults/*.test.ts'],
  globalSetup: '<rootDir>/scripts/jest-setup.js',
  testTimeout: main.testTimeout,
  maxWorkers: main.maxWorkers,
};
