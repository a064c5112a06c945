import { messageOf } from '#platform';

export interface Finding {
  name: string;
  /** `unchecked`: no program can find out. `skipped`: it could, but not now. */
  status: 'passed' | 'failed' | 'skipped' | 'unchecked';
  detail: string;
  fix?: string;
  /** The service has refused what the settings say, so waiting will not help. */
  fatal?: boolean;
}

export type Outcome = Omit<Finding, 'name'>;

export const passed = (detail: string): Outcome => ({ status: 'passed', detail });
export const skipped = (detail: string, fix?: string): Outcome => ({ status: 'skipped', detail, fix });
export const failed = (detail: string, fix: string): Outcome => ({ status: 'failed', detail, fix });
export const refused = (detail: string, fix: string): Outcome => ({ ...failed(detail, fix), fatal: true });

export const DEADLINE_MS = 10_000;

/** A check that throws has failed, and `fix` is the advice for that. */
export async function check(name: string, fix: string, look: () => Promise<Outcome>): Promise<Finding> {
  return { name, ...(await look().catch((error: unknown) => failed(messageOf(error), fix))) };
}

export const inOneLine = ({ name, detail, fix }: Finding): string =>
  `${name}: ${detail.replace(/\.$/, '')}.${fix ? ` ${fix}` : ''}`;
