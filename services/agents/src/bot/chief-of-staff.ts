import { chiefOfStaffId, CreateBot } from '#contracts';
import { reactor } from '#eventing';

export const createChiefOfStaff = (owner: string): CreateBot =>
  new CreateBot(chiefOfStaffId(owner), { owner, name: 'Chief of Staff' });

export const giveChiefOfStaffAtSignIn = reactor('give-chief-of-staff-at-sign-in', {
  'person.signed-in': ({ streamId }) => [createChiefOfStaff(streamId)],
});
