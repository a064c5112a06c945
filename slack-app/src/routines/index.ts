import { FindTimeZone } from '#contracts';
import { handler } from '#eventing';
import { Settings } from '#platform';
import { profileOf } from '../people/people.js';
import { tellOfRoutines } from './routine.reactors.js';
import { openRunThread } from './run-thread.js';

const findTimeZone = handler(
  FindTimeZone,
  async ({ data }, context) => (await profileOf(data.personId, context)).timeZone ?? context.get(Settings).timeZone,
);

export const routineProviders = [findTimeZone, openRunThread, tellOfRoutines];
