import { chiefOfStaffId, CreateBot } from '#contracts';
import { reactor } from '#eventing';
import { CHIEF_OF_STAFF } from './roster.js';

export const createChiefOfStaff = (owner: string): CreateBot =>
  new CreateBot(chiefOfStaffId(owner), { owner, name: CHIEF_OF_STAFF });

export const giveChiefOfStaffAtSignIn = reactor('give-chief-of-staff-at-sign-in', {
  'person.signed-in': ({ streamId }) => [createChiefOfStaff(streamId)],
});
