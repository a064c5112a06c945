import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { startInstance, type Instance } from './instance.js';
import { ThreadView } from './job.js';
import { playScript, startModel, type ModelAnswer } from './model.js';
import { PlaygroundClient } from './playground.js';

type Step = ModelAnswer | ((results: string[]) => ModelAnswer);

export const bash = (command: string) => ({
  tool: 'bash',
  input: { command: `(\n${command}\n)`, description: 'A step' },
});

/** A whole Adjutant for the tests of one file, which write the model's part. */
export function useScripted(env: Record<string, string> = {}) {
  const rig = {
    instance: undefined as unknown as Instance,
    model: undefined as unknown as Awaited<ReturnType<typeof startModel>>,
    playground: undefined as unknown as PlaygroundClient,

    ask: (text: string, channel = 'dm-ada', user = 'ada') => ThreadView.start(rig.instance, text, channel, user),

    /** Has the agent of a thread make these calls in one turn, and gives their results. Others follow the script. */
    async makeCalls(calls: Step[], send = (text: string) => rig.ask(text)) {
      const marker = `calls-${randomUUID()}`;
      const others = rig.model.script;
      let results: string[] = [];
      rig.model.script = (request) => {
        if (!request.prompt.includes(marker)) return others(request);
        results = request.results;
        const call = calls[results.length];
        return (typeof call === 'function' ? call(results) : call) ?? { text: `Finished ${marker}` };
      };
      await (await send(marker)).waitForText(`Finished ${marker}`);
      return results;
    },
  };
  beforeAll(async () => {
    rig.model = await startModel();
    rig.instance = await startInstance({ env: { ...rig.model.env, ...env } });
    rig.playground = new PlaygroundClient(rig.instance.playgroundUrl);
  });
  beforeEach(() => {
    rig.model.script = playScript;
    rig.model.requests.length = 0;
  });
  afterAll(async () => {
    await rig.instance?.remove();
    await rig.model?.stop();
  });
  return rig;
}
