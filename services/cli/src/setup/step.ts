import { OperatorError, type Environment, type Settings } from '#platform';
import type { Finding } from '../checks/finding.js';
import type { Dialogue } from './dialogue.js';
import type { SetupOptions } from './options.js';

/** What a step works with. `settings` and `notes` are as the earlier steps left them. */
export interface Desk {
  settings: Settings;
  notes: Environment;
  options: SetupOptions;
  dialogue: Dialogue;
  save(variables: Environment, notes?: Environment): void;
}

export interface Step {
  title: string;
  /** Variables that it saves. While the environment sets one, doing the step again would change nothing. */
  saves: string[];
  isDone(desk: Desk): boolean;
  /** Gives a few words on what came of it. */
  run(desk: Desk): Promise<string>;
}

export const inputEnded = (waitingFor: string): OperatorError =>
  new OperatorError(`the input ended before ${waitingFor}; run \`adjutant setup\` again to carry on from here`);

/** For what only a person can do on GitHub's pages. */
export async function untilPassed(
  dialogue: Dialogue,
  waitingFor: string,
  look: () => Promise<Finding>,
): Promise<string> {
  for (;;) {
    const { status, detail, fix = '' } = await look();
    if (status === 'passed') return detail;
    dialogue.say(`  Not yet: ${detail}.`, `  ${fix}`);
    if ((await dialogue.ask('  Then press Enter.')) === undefined) throw inputEnded(waitingFor);
  }
}
