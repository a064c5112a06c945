import { FindPerson, readStep, type StepOutline, type WholeStep } from '#contracts';
import type { Context } from '#eventing';

function remembered(find: (key: string) => Promise<string>): (key: string) => Promise<string> {
  const known = new Map<string, Promise<string>>();
  return (key) => {
    const found = known.get(key) ?? find(key);
    known.set(key, found);
    return found;
  };
}

/** Texts and names for one socket, each fetched once however often the page is drawn. */
export class Reader {
  readonly read = remembered((ref) => this.context.texts.read(ref));
  readonly nameOf = remembered(async (id) => (await this.context.send(new FindPerson({ id })))?.name ?? 'Someone');

  constructor(readonly context: Context) {}

  whole(step: StepOutline): Promise<WholeStep> {
    return readStep(step, this);
  }
}
