import LightRunner from 'jest-light-runner';

/**
 * Runs the unit files one by one in Jest's own process, which is as quick as a pool. The pool of this version can also
 * hang: it sends a worker its settings before the worker listens. The version that mends this needs Node 22.
 */
export default class UnitRunner extends LightRunner {
  #fileMs;

  constructor(config, ...rest) {
    super({ ...config, maxWorkers: 1 }, ...rest);
    this.#fileMs = config.testTimeout;
  }

  async runTests(tests, watcher, onStart, ...reports) {
    let running;
    // The light runner has no deadline, and Node would end quietly on a promise that nothing can settle.
    const deadline = setTimeout(() => {
      throw new Error(`${running} did not finish in ${this.#fileMs} ms`);
    }, this.#fileMs);
    const start = (test) => {
      running = test.path;
      deadline.refresh();
      return onStart(test);
    };
    await super.runTests(tests, watcher, start, ...reports).finally(() => clearTimeout(deadline));
  }
}
