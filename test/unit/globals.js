export const { describe, test, expect, jest, beforeAll, beforeEach, afterEach, afterAll } = globalThis;
