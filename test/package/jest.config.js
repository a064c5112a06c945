import { shared } from '../../jest.config.js';

export default {
  ...shared,
  rootDir: '../..',
  testMatch: ['<rootDir>/test/package/*.test.ts'],
  // A deadline for a hang, not a measure of speed.
  testTimeout: 600_000,
};
