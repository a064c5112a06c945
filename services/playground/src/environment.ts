import { join } from 'node:path';
import { githubEnvironment } from './github/index.js';
import { modelEnvironment } from './model/index.js';
import { slackEnvironment } from './slack/index.js';

export const LOOPBACK = '127.0.0.1';

type Part = 'slack' | 'github' | 'model';
export type PlaygroundEnvironment = Record<Part, Record<string, string>>;

export interface Address {
  home: string;
  port: number;
}

export const originOf = (port: number): string => `http://${LOOPBACK}:${port}`;

export const placeOf = (part: Part, { home, port }: Address): { dir: string; origin: string } => ({
  dir: join(home, 'playground', part),
  origin: originOf(port),
});

/** The variables that point the product at each local server. The playground need not be running. */
export const playgroundEnvironment = (address: Address): PlaygroundEnvironment => ({
  slack: slackEnvironment(placeOf('slack', address)),
  github: githubEnvironment(placeOf('github', address)),
  model: modelEnvironment(placeOf('model', address)),
});
