import main, { shared } from '../../jest.config.js';

export default {
  ...shared,
  rootDir: '../..',
  testMatch: ['<rootDir>/test/faults/*.test.ts'],
  globalSetup: '<rootDir>/scripts/jest-setup.js',
  // One test here may play a whole job across several restarts.
  testTimeout: 5 * main.testTimeout,
  maxWorkers: main.maxWorkers,
};
