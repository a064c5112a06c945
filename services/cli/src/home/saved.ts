import { join } from 'node:path';
import { z } from 'zod';
import { HomeKey, OperatorError, readIfPresent, Settings, writePrivateFile, type Environment } from '#platform';

const values = z.record(z.string(), z.string());

const SavedFile = z.object({
  variables: values.default({}),
  /** Variables that are secret, sealed with the home's key. */
  sealed: values.default({}),
  /** What `adjutant setup` remembers between runs. */
  notes: values.default({}),
});
type SavedFile = z.infer<typeof SavedFile>;

const SECRET_NAME = /_(TOKEN|KEY|SECRET)$/;

/** What `adjutant setup` has saved in a home: the same variables that the environment may give. */
export class Saved {
  readonly path: string;

  constructor(readonly home: string) {
    this.path = join(home, 'settings.json');
  }

  get variables(): Record<string, string> {
    const { variables, sealed } = this.read();
    const opened = Object.entries(sealed).map(([name, value]) => [name, new HomeKey(this.home).unseal(name, value)]);
    return { ...variables, ...Object.fromEntries(opened) };
  }

  get notes(): Environment {
    return this.read().notes;
  }

  /** Saves all of it or none. An undefined value is forgotten. */
  save(variables: Environment, notes: Environment = {}): void {
    const file = this.read();
    for (const [name, value] of Object.entries(variables)) {
      delete file.variables[name];
      delete file.sealed[name];
      if (value && SECRET_NAME.test(name)) file.sealed[name] = new HomeKey(this.home).seal(name, value);
      else if (value) file.variables[name] = value;
    }
    writePrivateFile(this.path, `${JSON.stringify({ ...file, notes: { ...file.notes, ...notes } }, null, 2)}\n`);
  }

  /** The environment wins. An empty variable counts as unset. */
  under(environment: Environment): Environment {
    const isSet = (name: string): boolean => Boolean(environment[name]?.trim());
    // A signing secret chooses HTTP only when there is no app token, and a saved one cannot be unset.
    const isReplaced = (name: string): boolean =>
      isSet(name) || (name === 'ADJUTANT_SLACK_APP_TOKEN' && isSet('ADJUTANT_SLACK_SIGNING_SECRET'));
    const missing = Object.entries(this.variables).filter(([name]) => !isReplaced(name));
    return { ...environment, ...Object.fromEntries(missing) };
  }

  private read(): SavedFile {
    try {
      return SavedFile.parse(JSON.parse(readIfPresent(this.path) ?? '{}'));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Whoever makes the home says what is wrong with it.
      if (code === 'ENOTDIR') return SavedFile.parse({});
      if (code) throw new OperatorError(`${this.path} cannot be read (${code}); check ADJUTANT_HOME`);
      throw new OperatorError(`${this.path} is damaged; put back a copy, or delete it and run \`adjutant setup\``);
    }
  }
}

export const savedFor = ({ ADJUTANT_HOME }: Environment): Saved => new Saved(new Settings({ ADJUTANT_HOME }).home);

/** Adds what was saved to this process's environment, so that every child has it too. */
export const loadSettings = (): Settings =>
  new Settings(Object.assign(process.env, savedFor(process.env).under(process.env)));
