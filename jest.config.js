export const swcOptions = {
  jsc: {
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
    target: 'es2023',
  },
};

export const shared = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/services/playground/sample/'],
  moduleNameMapper: {
    '^#(contracts|eventing|platform|worker-protocol)$': '<rootDir>/libs/$1/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  transform: { '\\.ts$': ['@swc/jest', swcOptions] },
};

export default {
  // A deadline for a hang, not a measure of speed.
  testTimeout: 120_000,
  // Three even on two cores, since these tests spend much of their time waiting for other processes.
  maxWorkers: 3,
  // A worker keeps every file's modules, and then spends its time collecting garbage.
  workerIdleMemoryLimit: '600MB',
  projects: [
    {
      displayName: 'unit',
      testMatch: ['<rootDir>/**/*.spec.ts'],
      modulePathIgnorePatterns: shared.modulePathIgnorePatterns,
      // Jest's own runner loads Nest and TypeORM anew for each file, which takes far longer than these tests do.
      runner: '<rootDir>/test/unit/runner.js',
      setupFiles: ['<rootDir>/test/unit/setup.js'],
    },
    {
      ...shared,
      displayName: 'real',
      testMatch: ['<rootDir>/**/*.test.ts'],
      testPathIgnorePatterns: ['/node_modules/', '<rootDir>/test/(cluster|docker|faults|features|package)/'],
      globalSetup: '<rootDir>/scripts/jest-setup.js',
    },
  ],
};
