import faults from '../faults/jest.config.js';

export default { ...faults, testMatch: ['<rootDir>/test/features/*.test.ts'] };
