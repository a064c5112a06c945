import { Refusal, type Driver, type HandBack, type ScreenEvent, type TakeControl } from '#contracts';
import type { Decider } from '#eventing';

export const screen: Decider<{ driver?: Driver }, TakeControl | HandBack, ScreenEvent> = {
  name: 'screen',
  snapshotShape: 1,

  decide({ driver } = {}, { type, data }) {
    const drives = driver?.viewerId === data.viewerId;
    if (type === 'screen.hand-back') {
      return drives ? [{ type: 'screen.handed-back', data: { ...data, personId: driver.personId } }] : [];
    }
    if (!driver) return [{ type: 'screen.taken', data }];
    if (drives) return [];
    const isSelf = driver.personId === data.personId;
    throw new Refusal('has-driver', isSelf ? 'You are in control in another tab.' : 'Someone else is in control.');
  },

  evolve: (_state, { type, data }) => (type === 'screen.taken' ? { driver: data } : {}),
};
