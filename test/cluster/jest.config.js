import faults from '../faults/jest.config.js';

export default {
  ...faults,
  testMatch: ['<rootDir>/test/cluster/*.test.ts'],
  // One test here may wait out several elections.
  testTimeout: 2 * faults.testTimeout,
  // Each file runs several servers, and one that is starved of CPU loses its leadership.
  maxWorkers: 1,
};
