import { APP } from './credentials.js';

export interface Account {
  id: number;
  login: string;
  name: string;
  type: 'User' | 'Bot';
  /** What the account may do in every repository. */
  permission: 'admin' | 'write' | 'read' | 'none';
}

export const PEOPLE: Account[] = [
  { id: 1001, login: 'ada', name: 'Ada', type: 'User', permission: 'admin' },
  { id: 1002, login: 'ben', name: 'Ben', type: 'User', permission: 'write' },
  { id: 1003, login: 'gus', name: 'Gus', type: 'User', permission: 'read' },
  { id: 1004, login: 'dee', name: 'Dee', type: 'User', permission: 'write' },
];
export const BOT: Account = { id: 9001, login: `${APP.slug}[bot]`, name: APP.name, type: 'Bot', permission: 'none' };
/** Somebody else's app. */
export const OTHER_BOT: Account = { id: 9002, login: 'lintbot[bot]', name: 'Lintbot', type: 'Bot', permission: 'none' };

export const mayWrite = ({ permission }: Account): boolean => permission === 'admin' || permission === 'write';

export const accountNamed = (login: string): Account | undefined =>
  [...PEOPLE, BOT, OTHER_BOT].find((account) => account.login === login.toLowerCase());
